//! Types, strings and character sets; numbers to text and back; PRINT USING. Nothing here has any effect.

pub mod charset;
pub mod fields;
pub mod image;
pub mod mbf;
pub mod number;
pub mod operator;
pub mod text;
pub mod using;

use text::Text;

/// The type of a variable or an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// Sixteen bits. It is held as a single, in which it is exact.
    Integer,
    Single,
    Double,
    Text,
}

impl Type {
    pub fn of_suffix(suffix: char) -> Option<Self> {
        [Self::Integer, Self::Single, Self::Double, Self::Text].into_iter().find(|ty| ty.suffix() == suffix)
    }

    pub fn suffix(self) -> char {
        match self {
            Self::Integer => '%',
            Self::Single => '!',
            Self::Double => '#',
            Self::Text => '$',
        }
    }

    pub fn described(self) -> &'static str {
        if self == Self::Text { "a string" } else { "a number" }
    }
}

/// A value outside the registers.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64, Type),
    Text(Text),
}

impl Value {
    /// A number that has not yet been fitted to any type.
    pub fn number(number: impl Into<f64>) -> Self {
        Self::Number(number.into(), Type::Double)
    }

    /// What a variable starts as.
    pub fn initial(ty: Type) -> Self {
        if ty == Type::Text { Self::Text(Text::new()) } else { Self::Number(0.0, ty) }
    }
}
