//! A value before a change, and its counterpart after it.

use std::ops::{Index, IndexMut};

/// One side of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Before,
    After,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Before, Self::After];

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Before => Self::After,
            Self::After => Self::Before,
        }
    }
}

/// One value for each side of a comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sides<T> {
    pub before: T,
    pub after: T,
}

impl<T> Sides<T> {
    pub fn new(before: T, after: T) -> Self {
        Self { before, after }
    }

    pub(crate) fn from_fn(mut value_on: impl FnMut(Side) -> T) -> Self {
        Self { before: value_on(Side::Before), after: value_on(Side::After) }
    }

    /// Puts `own` on `side`, and `other` on the other side.
    pub(crate) fn with(side: Side, own: T, other: T) -> Self {
        match side {
            Side::Before => Self::new(own, other),
            Side::After => Self::new(other, own),
        }
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides { before: convert(self.before), after: convert(self.after) }
    }

    /// Stops at the first error.
    pub fn try_map<U, E>(self, mut convert: impl FnMut(T) -> Result<U, E>) -> Result<Sides<U>, E> {
        Ok(Sides { before: convert(self.before)?, after: convert(self.after)? })
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides { before: &self.before, after: &self.after }
    }

    /// Whether the test holds on both sides.
    pub(crate) fn all(&self, test: impl Fn(&T) -> bool) -> bool {
        test(&self.before) && test(&self.after)
    }

    /// Whether the test holds on at least one side.
    pub(crate) fn any(&self, test: impl Fn(&T) -> bool) -> bool {
        test(&self.before) || test(&self.after)
    }

    pub(crate) fn differ(&self) -> bool
    where
        T: PartialEq,
    {
        self.before != self.after
    }
}

impl<T> Sides<Option<T>> {
    /// The two values, if neither is missing.
    pub(crate) fn both(self) -> Option<Sides<T>> {
        Some(Sides { before: self.before?, after: self.after? })
    }
}

impl Sides<f64> {
    /// After minus before.
    pub(crate) fn delta(self) -> f64 {
        self.after - self.before
    }
}

impl<T> Index<Side> for Sides<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        match side {
            Side::Before => &self.before,
            Side::After => &self.after,
        }
    }
}

impl<T> IndexMut<Side> for Sides<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Before => &mut self.before,
            Side::After => &mut self.after,
        }
    }
}

/// Before, and then after.
impl<T> IntoIterator for Sides<T> {
    type Item = T;
    type IntoIter = std::array::IntoIter<T, 2>;

    fn into_iter(self) -> Self::IntoIter {
        [self.before, self.after].into_iter()
    }
}
