// How far Storybook has got with its story. Its channel remembers the last event of each kind.
/* exported storyState */

function storyState() {
  /** @type {{last(event: string): any[] | undefined} | undefined} */
  const channel = Reflect.get(window, "__STORYBOOK_ADDONS_CHANNEL__");
  const failures = {
    playFunctionThrewException: "its play function threw:",
    storyThrewException: "it threw:",
    unhandledErrorsWhilePlaying: "no one caught:",
    storyErrored: "Storybook says:",
    configError: "Storybook's preview threw:",
    storyMissing: "Storybook cannot load",
  };
  let problem = null;
  for (const [event, words] of Object.entries(failures)) {
    const [error] = channel?.last(event)?.flat() ?? [null];
    if (error === null) continue;
    const shown = document.querySelector(".sb-show-errordisplay #error-message")?.textContent;
    const text = error?.message ?? error?.title ?? [error, shown].filter(Boolean).join(": ");
    // A failed assertion is in terminal colours, and on several lines.
    problem ??= `${words} ${String(text).replace(/\p{Cc}\[[\d;]*m/gu, "").trim().replace(/\s+/g, " ")}`;
  }
  const phase = channel?.last("storyRenderPhaseChanged")?.[0].newPhase;
  return { problem, isPlaying: phase === "playing", isDone: channel?.last("storyRendered") !== undefined };
}
