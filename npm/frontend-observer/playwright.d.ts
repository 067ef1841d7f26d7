import type { Page } from "@playwright/test";

/**
 * Makes the page, as it stands, a scene of frontend-observer. The test can go on afterwards.
 *
 * It does nothing unless frontend-observer has started the tests, and nothing in Firefox or WebKit.
 *
 * @param name Letters, digits, `.`, `_` and `-`. The scene is `name@viewport`, and only one test may observe it.
 */
export function observe(page: Page, name: string): Promise<void>;
