//! One page of a long list.

use serde::Serialize;

/// Which part of a list is wanted. The first page is 0.
#[derive(Clone, Copy)]
pub struct Paging {
    pub page: usize,
    pub size: usize,
}

#[derive(Clone, Serialize)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub total: usize,
    pub size: usize,
}

impl Paging {
    pub const EVERYTHING: Self = Self { page: 0, size: usize::MAX };

    pub(super) fn end(self) -> usize {
        (self.page + 1) * self.size
    }

    pub fn of<T>(self, all: Vec<T>) -> Page<T> {
        let total = all.len();
        Page { items: all.into_iter().skip(self.page * self.size).take(self.size).collect(), total, size: self.size }
    }
}

impl<T> Page<T> {
    pub(super) fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Page<U> {
        self.filter_map(|item| Some(convert(item)))
    }

    pub(super) fn filter_map<U>(self, convert: impl FnMut(T) -> Option<U>) -> Page<U> {
        Page { items: self.items.into_iter().filter_map(convert).collect(), total: self.total, size: self.size }
    }
}
