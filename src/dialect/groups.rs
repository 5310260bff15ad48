//! The keywords that several BASICs share.

use super::keywords::Command as C;
use super::keywords::Function as F;
use super::keywords::Keyword::*;
use super::vocabulary::Group;

/// What every one of them has. TRON is here so that adding it to a listing cannot change how that is read.
pub const STANDARD: Group = Group {
    keywords: &[
        Let, Rem, Print, Tab, Input, If, Then, Goto, Gosub, Return, On, For, To, Step, Next, Data, Read, Restore, Dim,
        Def, Fn,
    ],
    commands: &[C::End, C::Stop, C::Tron, C::Troff],
    functions: &[F::Abs, F::Int, F::Sgn, F::Sqr, F::Exp, F::Log, F::Sin, F::Cos, F::Tan, F::Atn, F::Rnd],
};

/// The BASICs of the microcomputers.
pub const MICROS: Group = Group {
    keywords: &[Run],
    commands: &[C::Poke],
    functions: &[F::Len, F::Asc, F::Val, F::Chr, F::Str, F::Left, F::Right, F::Mid, F::Pos, F::Peek],
};

/// Every BASIC by Microsoft.
pub const MICROSOFT: Group = Group { keywords: &[And, Or, Not, Spc], commands: &[C::New], functions: &[F::Fre] };

/// Microsoft's BASICs for Intel's and Zilog's processors, which have ports.
pub const PORTS: Group = Group { keywords: &[], commands: &[C::Clear, C::Out], functions: &[F::Inp] };

/// Microsoft's larger BASICs, with types, files and the catching of errors.
#[rustfmt::skip]
pub const DISK: Group = Group {
    keywords: &[
        Else, Using, As, Lprint, Line, Resume, DefInt, DefSng, DefDbl, DefStr, Open, Field, Lset, Rset, Load, Merge,
    ],
    commands: &[C::System, C::Error,  C::Open, C::Close, C::Reset, C::Get, C::Put, C::Kill],
    functions: &[
        F::Fix, F::Cint, F::Csng, F::Cdbl, F::Instr, F::String, F::Mki, F::Mks, F::Mkd, F::Cvi, F::Cvs, F::Cvd,
        F::Inkey, F::Err, F::Erl, F::Eof, F::Loc, F::Lof,
    ],
};

/// The BASICs of the minicomputers.
pub const MINIS: Group = Group {
    keywords: &[And, Or, Not, Using, Linput, Mat, Zer, Con, Idn, Trn, Inv, Chain],
    commands: &[],
    functions: &[F::RndAlone, F::Len, F::Chr, F::Pos, F::Position],
};
