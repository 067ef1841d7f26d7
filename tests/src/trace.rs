//! The real binary under `strace`, which lists its file operations and can make any one of them fail.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::process::Output;

use crate::{Outcome, Workspace, binary};

/// `?` marks those that only some processors have.
const FILE_CALLS: &str = "openat,statx,getdents64,read,pread64,lseek,flock,write,pwrite64,copy_file_range,ftruncate,\
    fsync,fdatasync,sync_file_range,?mkdir,mkdirat,?rename,?renameat,renameat2,?unlink,unlinkat,?rmdir";

/// One system call that succeeded.
#[derive(Debug)]
pub struct Call {
    pub name: String,
    /// As `strace` prints them.
    pub arguments: Vec<String>,
    pub result: usize,
    /// The files that it is about.
    pub paths: Vec<PathBuf>,
}

/// The `nth` call of this name in a thread.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Operation {
    pub name: String,
    pub nth: usize,
}

pub struct Trace {
    pub calls: Vec<Call>,
    /// Each operation on a file of the project, whether it succeeded or not.
    pub operations: BTreeSet<Operation>,
}

impl Workspace {
    /// Runs a command line that must succeed.
    pub fn traced(&self, line: &str) -> Trace {
        let (output, text) = self.under_strace(line, &["--string-limit=10000000"]);
        Outcome::from(output).exits(0);
        let (mut trace, mut counts) = (Trace { calls: Vec::new(), operations: BTreeSet::new() }, HashMap::new());
        for line in text.lines() {
            let (thread, rest) = line.split_once(' ').unwrap();
            let (call, result) = rest.trim_start().rsplit_once(" = ").unwrap();
            let (name, arguments) = call.trim_end().strip_suffix(')').unwrap().split_once('(').unwrap();
            let arguments: Vec<_> = arguments.split(", ").map(String::from).collect();
            let paths = paths(name, &arguments, self);
            let nth = counts.entry((thread, name)).and_modify(|count| *count += 1).or_insert(1);
            if paths.iter().any(|path| path.starts_with(self.path(""))) {
                trace.operations.insert(Operation { name: name.into(), nth: *nth });
            }
            let result = result.split(['<', ' ']).next().unwrap().parse().ok();
            trace.calls.extend(result.map(|result| Call { name: name.into(), arguments, result, paths }));
        }
        trace
    }

    /// Runs a command line while one operation gives `error`, such as `EIO`. The count of calls varies a little from run
    /// to run, so there is no outcome if the error was never reached, or if it hit a pipe and not a file.
    pub fn failing(&self, line: &str, Operation { name, nth }: &Operation, error: &str) -> Option<Outcome> {
        let (output, text) = self.under_strace(line, &[&format!("--inject={name}:error={error}:when={nth}")]);
        let failed: Vec<_> = text.lines().filter(|line| line.ends_with("(INJECTED)")).map(bytes).collect();
        (!failed.is_empty() && !failed.iter().any(|call| call.starts_with(b"pipe:"))).then(|| output.into())
    }

    fn under_strace(&self, line: &str, flags: &[&str]) -> (Output, String) {
        let file = self.temporary().join("trace");
        // Threads are followed and other programs are not. Asking for a status keeps each call on one line.
        let mut strace = self.program("strace", &["-f", "--detach-on=execve", "-qq", "-xx", "-y", "--signal=none"]);
        strace.args(["--status=successful,failed", &format!("--trace={FILE_CALLS}"), "-o"]).arg(&file).args(flags);
        let output = strace.arg(binary()).args(shlex::split(line).unwrap()).output().expect("these tests need strace");
        (output, std::fs::read_to_string(file).unwrap())
    }
}

/// The bytes of a string, or the path of a descriptor. Both are printed as `\x2f\x74`.
pub fn bytes(argument: &str) -> Vec<u8> {
    argument.split("\\x").skip(1).map(|digits| u8::from_str_radix(&digits[..2], 16).unwrap()).collect()
}

fn paths(name: &str, arguments: &[String], project: &Workspace) -> Vec<PathBuf> {
    let at = |index: usize| PathBuf::from(String::from_utf8_lossy(&bytes(&arguments[index])).into_owned());
    match name {
        "openat" | "statx" | "mkdirat" | "unlinkat" => vec![at(0).join(at(1))],
        "renameat" | "renameat2" => vec![at(0).join(at(1)), at(2).join(at(3))],
        "mkdir" | "unlink" | "rmdir" => vec![project.path("").join(at(0))],
        "rename" => vec![project.path("").join(at(0)), project.path("").join(at(1))],
        "copy_file_range" => vec![at(0), at(2)],
        _ => vec![at(0)],
    }
}
