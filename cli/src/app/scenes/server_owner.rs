//! Whose server it is that answers on a port.

use std::fs;
use std::net::{TcpStream, ToSocketAddrs};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use listeners::{Protocol, SocketState};
use observer_engine::model::observation::{NetworkPolicy, Origin};
use observer_engine::model::project::CONFIG_FILE;

/// Whether something accepts connections there. Only loopback is tried: any other name is the browser's to resolve.
pub(crate) fn answers(origin: &Origin) -> Option<bool> {
    if !NetworkPolicy::default().permits(&origin.to_string()) {
        return None;
    }
    let mut addresses = format!("{}:{}", origin.host, origin.port).to_socket_addrs().into_iter().flatten();
    Some(addresses.any(|address| TcpStream::connect_timeout(&address, Duration::from_secs(2)).is_ok()))
}

#[derive(PartialEq)]
pub(crate) enum Owner {
    ThisCopy,
    /// Another project, or another working copy of this one, in that folder.
    OtherCopy(PathBuf),
    /// It runs in a container, as another user, or in a folder that has nothing to do with any project.
    Unknown,
}

/// The processes that listen on this machine, as far as this user may know them.
pub(crate) struct Listeners(Vec<(u16, u32)>);

impl Listeners {
    pub fn now() -> Self {
        let all = listeners::get_all().unwrap_or_default().into_iter();
        let listening = all.filter(|it| it.protocol == Protocol::TCP && it.state == SocketState::Listen);
        Self(listening.map(|listener| (listener.socket.port(), listener.process.pid)).collect())
    }

    pub fn processes(&self, port: u16) -> impl Iterator<Item = u32> {
        self.0.iter().filter(move |(own, _)| *own == port).map(|(_, process)| *process)
    }

    /// A child that a server starts holds the server's socket for a moment, and may be in another copy's folder.
    /// So another copy is blamed only if a second look finds it too.
    pub fn owner(&self, port: u16, root: &Path) -> Owner {
        match self.apparent_owner(port, root) {
            Owner::OtherCopy(_) => Self::now().apparent_owner(port, root),
            owner => owner,
        }
    }

    /// IPv4 and IPv6 can each have a server on one port, and then neither may be another copy's.
    fn apparent_owner(&self, port: u16, root: &Path) -> Owner {
        let owners = self.processes(port).map(|process| owner_of(process, root));
        let rank = |owner: &Owner| match owner {
            Owner::OtherCopy(_) => 0,
            Owner::ThisCopy => 1,
            Owner::Unknown => 2,
        };
        owners.min_by_key(rank).unwrap_or(Owner::Unknown)
    }
}

/// A folder that a server was told to serve says more than the one that it runs in.
fn owner_of(process: u32, root: &Path) -> Owner {
    let Some(working) = working_folder(process) else { return Owner::Unknown };
    let line = fs::read_to_string(format!("/proc/{process}/cmdline")).unwrap_or_default();
    let named = line.split(['\0', '=']).skip(1).filter(|word| word.contains('/'));
    let mut folders: Vec<_> = named.filter_map(|word| working.join(word).canonicalize().ok()).collect();
    folders.retain(|folder| folder.is_dir() && folder.iter().all(|name| name != "node_modules"));
    folders.push(working);
    let mut owners = folders.iter().map(|folder| owner_of_folder(folder, root));
    owners.find(|owner| *owner != Owner::Unknown).unwrap_or(Owner::Unknown)
}

fn working_folder(process: u32) -> Option<PathBuf> {
    if cfg!(target_os = "linux") {
        return fs::read_link(format!("/proc/{process}/cwd")).ok();
    }
    let listing = Command::new("lsof").args(["-a", "-d", "cwd", "-Fn", "-p", &process.to_string()]).output().ok()?;
    String::from_utf8_lossy(&listing.stdout).lines().find_map(|line| line.strip_prefix('n').map(PathBuf::from))
}

/// A project may lie below the top of its working copy, and one working copy inside another.
fn owner_of_folder(folder: &Path, root: &Path) -> Owner {
    let is_project = |folder: &Path| folder.join(CONFIG_FILE).exists();
    let top_of = |folder: &Path| folder.ancestors().find(|outer| outer.join(".git").exists()).map(Path::to_owned);
    let (top, own_top) = (top_of(folder), top_of(root));
    let is_in_its_copy = |outer: &&Path| top.as_ref().is_none_or(|top| outer.starts_with(top)) || top == own_top;
    match folder.ancestors().filter(is_in_its_copy).find(|outer| is_project(outer)) {
        Some(project) if project == root => return Owner::ThisCopy,
        Some(project) if top != own_top || top.is_none() || !root.starts_with(project) => {
            return Owner::OtherCopy(project.into());
        }
        _ => {}
    }
    let place_in_copy = own_top.as_ref().and_then(|own_top| root.strip_prefix(own_top).ok());
    match (top, place_in_copy) {
        (Some(top), _) if own_top.as_ref() == Some(&top) => Owner::ThisCopy,
        (Some(top), Some(place)) if is_project(&top.join(place)) || is_worktree_beside(&top, own_top.as_deref()) => {
            Owner::OtherCopy(top)
        }
        _ => Owner::Unknown,
    }
}

/// Whether two folders are worktrees of one repository. The other may be at a commit that has no config yet.
fn is_worktree_beside(top: &Path, own_top: Option<&Path>) -> bool {
    let repository = |top: &Path| match fs::read_to_string(top.join(".git")) {
        Ok(link) => top.join(link.strip_prefix("gitdir:")?.trim()).join("../..").canonicalize().ok(),
        Err(_) => top.join(".git").canonicalize().ok(),
    };
    repository(top).is_some() && repository(top) == own_top.and_then(repository)
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_child_that_has_let_go_of_the_socket_does_not_own_the_server() {
        let [own, other] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        fs::write(other.path().join(CONFIG_FILE), "{}").unwrap();
        let mut child = Command::new("sleep").arg("60").current_dir(other.path()).spawn().unwrap();
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = server.local_addr().unwrap().port();
        let earlier = Listeners(vec![(port, child.id())]);
        let (at_first, owner) = (earlier.apparent_owner(port, own.path()), earlier.owner(port, own.path()));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(at_first == Owner::OtherCopy(other.path().canonicalize().unwrap()));
        assert!(owner == Owner::Unknown);
    }
}
