//! A model of a disk that replays a trace, and knows at each step what a power cut could leave.
//!
//! It promises only what POSIX does: a file's content is safe once the file is synced, and a name once its folder is.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::Workspace;
use crate::trace::{Call, bytes};

/// Every file, by its path in the project.
pub type Image = BTreeMap<PathBuf, Vec<u8>>;

/// What is lost of all that has not been synced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    /// As when only the process dies.
    Nothing,
    Everything,
    /// The names survive, and their content does not.
    Content,
    /// Each name survives or not, and each write is torn somewhere, by this seed.
    Random(u64),
}

pub struct Disk {
    root: PathBuf,
    /// The first is the root.
    nodes: Vec<Node>,
}

#[derive(Default)]
struct Node {
    is_file: bool,
    now: Version,
    synced: Version,
}

#[derive(Clone, Default)]
struct Version {
    content: Vec<u8>,
    names: BTreeMap<PathBuf, usize>,
}

impl Disk {
    /// The project as it is now, with everything synced.
    pub fn of(project: &Workspace) -> Self {
        let mut disk = Self { root: project.path(""), nodes: vec![Node::default()] };
        for entry in walkdir::WalkDir::new(&disk.root).min_depth(1).into_iter().map(Result::unwrap) {
            let node = disk.create(entry.path(), entry.file_type().is_file());
            disk.nodes[node].now.content = std::fs::read(entry.path()).unwrap_or_default();
        }
        disk.nodes.iter_mut().for_each(|node| node.synced = node.now.clone());
        disk
    }

    pub fn apply(&mut self, Call { name, arguments, result, paths }: &Call) {
        let Some(path) = paths.last().filter(|path| path.starts_with(&self.root)) else { return };
        let number = |index: usize| arguments[index].parse::<usize>().unwrap();
        match (name.as_str(), self.find(path)) {
            ("openat", None) if arguments[2].contains("O_CREAT") => _ = self.create(path, true),
            ("openat", Some(file)) if arguments[2].contains("O_TRUNC") => self.nodes[file].now.content.clear(),
            ("mkdir" | "mkdirat", _) => _ = self.create(path, false),
            ("unlink" | "unlinkat" | "rmdir", _) => _ = self.name(path, None),
            ("rename" | "renameat" | "renameat2", _) => {
                let node = self.name(&paths[0], None);
                self.name(path, node);
            }
            // Only sled writes anywhere but at the end.
            ("write", Some(file)) => self.nodes[file].now.content.extend(&bytes(&arguments[1])[..*result]),
            ("pwrite64", Some(file)) => {
                let (content, range) = (&mut self.nodes[file].now.content, number(3)..number(3) + result);
                content.resize(content.len().max(range.end), 0);
                content[range].copy_from_slice(&bytes(&arguments[1])[..*result]);
            }
            ("copy_file_range", Some(file)) => {
                let source = self.nodes[self.find(&paths[0]).unwrap()].now.content.clone();
                let copy = &mut self.nodes[file].now.content;
                copy.extend(&source[copy.len()..][..*result]);
            }
            ("ftruncate", Some(file)) => self.nodes[file].now.content.resize(number(1), 0),
            ("fsync" | "fdatasync", Some(node)) => self.nodes[node].synced = self.nodes[node].now.clone(),
            _ => {}
        }
    }

    /// What is there after a power cut just now.
    pub fn image(&self, loss: Loss) -> Image {
        let (mut image, mut open) = (Image::new(), vec![(PathBuf::new(), &self.nodes[0])]);
        let mut random = fastrand::Rng::with_seed(if let Loss::Random(seed) = loss { seed } else { 0 });
        while let Some((path, Node { is_file, now, synced })) = open.pop() {
            if *is_file {
                let content = match loss {
                    Loss::Nothing => &now.content,
                    Loss::Random(_) if now.content.starts_with(&synced.content) => {
                        &now.content[..random.usize(synced.content.len()..=now.content.len())]
                    }
                    _ => &synced.content,
                };
                image.insert(path, content.into());
                continue;
            }
            for name in now.names.keys().chain(synced.names.keys().filter(|name| !now.names.contains_key(*name))) {
                let is_lost = loss == Loss::Everything || (matches!(loss, Loss::Random(_)) && random.bool());
                let node = if is_lost { synced } else { now }.names.get(name);
                open.extend(node.map(|node| (path.join(name), &self.nodes[*node])));
            }
        }
        image
    }

    fn find(&self, path: &Path) -> Option<usize> {
        let mut names = path.strip_prefix(&self.root).unwrap().iter();
        names.try_fold(0, |folder, name| self.nodes[folder].now.names.get(Path::new(name)).copied())
    }

    fn create(&mut self, path: &Path, is_file: bool) -> usize {
        self.nodes.push(Node { is_file, ..Node::default() });
        self.name(path, Some(self.nodes.len() - 1));
        self.nodes.len() - 1
    }

    /// Gives a name to a node or takes it away, and returns the node that had it.
    fn name(&mut self, path: &Path, node: Option<usize>) -> Option<usize> {
        let (folder, name) = (self.find(path.parent().unwrap()).unwrap(), PathBuf::from(path.file_name().unwrap()));
        let names = &mut self.nodes[folder].now.names;
        match node {
            Some(node) => names.insert(name, node),
            None => names.remove(&name),
        }
    }
}
