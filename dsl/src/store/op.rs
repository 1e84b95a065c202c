//! The kinds of node.

macro_rules! ops {
    (
        structural { $($(#[$doc:meta])* $structural:ident / $structural_arity:tt,)* }
        bang { $($(#[$bang_doc:meta])* $bang:ident = $name:literal / $bang_arity:tt,)* }
    ) => {
        /// What a node is. Each is followed by its number of operands, or `_` if that varies.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[expect(clippy::enum_variant_names, reason = "`!getdagop` and `!setdagop` end so")]
        pub enum Op {
            $($(#[$doc])* $structural,)*
            $($(#[$bang_doc])* $bang,)*
        }

        impl Op {
            pub const BANG_NAMES: &[&str] = &[$($name),*];

            pub fn from_bang_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$bang),)*
                    _ => None,
                }
            }

            /// With its `!`. Empty unless it is a bang operator.
            pub fn bang_name(self) -> &'static str {
                match self {
                    $(Self::$bang => $name,)*
                    _ => "",
                }
            }

            #[inline(always)]
            pub const fn arity(self) -> Option<usize> {
                // A `match` would be compiled to a jump, which is hard to predict.
                static ARITIES: &[Option<u8>] =
                    &[$(ops!(@arity $structural_arity),)* $(ops!(@arity $bang_arity),)*];
                match ARITIES[self as usize] {
                    Some(count) => Some(count as usize),
                    None => None,
                }
            }
        }
    };
    (@arity _) => { None };
    (@arity $count:literal) => { Some($count) };
}

ops! {
    structural {
        /// An int too large to be inline, in three pieces.
        WideInt / 3,
        /// Least significant first.
        Bits / _,
        List / _,
        /// The operator and then each argument, each followed by its name or `?`.
        Dag / _,
        /// A field, or the variable of a loop: its name.
        Local / 1,
        /// The variable of `!foreach`, `!filter`, `!sort` or `!foldl`: its name.
        Bound / 1,
        /// A class's template argument: its qualified name, and its place in the bindings.
        ClassArgument / 2,
        MulticlassArgument / 2,
        /// The name of an anonymous record, which may yet be renumbered.
        AnonymousName / 1,
        /// `value{index}`
        BitOf / 2,
        /// `value.name`
        FieldOf / 2,
        /// `list[index]`
        Element / 2,
        /// `list[indices]`
        Slice / 2,
        /// `first...last`
        InclusiveRange / 2,
        /// `Class<...>`: each argument's position or qualified name, followed by its value.
        Instance / _,
        /// An operation that failed in an arm that may not be taken.
        Deferred / 1,
    }
    bang {
        Add = "!add" / 2,
        And = "!and" / 2,
        Cast = "!cast" / 1,
        Con = "!con" / 2,
        /// Each condition, followed by its value.
        Cond = "!cond" / _,
        MakeDag = "!dag" / 3,
        Div = "!div" / 2,
        Empty = "!empty" / 1,
        Eq = "!eq" / 2,
        /// The name, then the type.
        Exists = "!exists" / 2,
        Filter = "!filter" / 3,
        Find = "!find" / 3,
        Foldl = "!foldl" / _,
        Foreach = "!foreach" / 3,
        Ge = "!ge" / 2,
        GetDagArg = "!getdagarg" / 2,
        GetDagName = "!getdagname" / 2,
        GetDagOp = "!getdagop" / 1,
        GetDagOpName = "!getdagopname" / 1,
        Gt = "!gt" / 2,
        Head = "!head" / 1,
        If = "!if" / 3,
        Initialized = "!initialized" / 1,
        /// The pattern, then the type.
        Instances = "!instances" / 2,
        Interleave = "!interleave" / 2,
        /// The value, then the type.
        IsA = "!isa" / 2,
        Le = "!le" / 2,
        ListConcat = "!listconcat" / 2,
        ListFlatten = "!listflatten" / 1,
        ListRemove = "!listremove" / 2,
        ListSplat = "!listsplat" / 2,
        LogTwo = "!logtwo" / 1,
        Lt = "!lt" / 2,
        Match = "!match" / 2,
        Mul = "!mul" / 2,
        Ne = "!ne" / 2,
        Not = "!not" / 1,
        Or = "!or" / 2,
        Range = "!range" / 3,
        Repr = "!repr" / 1,
        SetDagArg = "!setdagarg" / 3,
        SetDagName = "!setdagname" / 3,
        SetDagOp = "!setdagop" / 2,
        SetDagOpName = "!setdagopname" / 2,
        Shl = "!shl" / 2,
        Size = "!size" / 1,
        Sort = "!sort" / 3,
        Sra = "!sra" / 2,
        Srl = "!srl" / 2,
        StrConcat = "!strconcat" / 2,
        Sub = "!sub" / 2,
        Subst = "!subst" / 3,
        Substr = "!substr" / 3,
        Tail = "!tail" / 1,
        ToLower = "!tolower" / 1,
        ToUpper = "!toupper" / 1,
        Xor = "!xor" / 2,
    }
}

impl Op {
    /// Whether it only holds its operands, and so is a value when they are.
    #[inline]
    pub const fn is_data(self) -> bool {
        matches!(self, Self::WideInt | Self::Bits | Self::List | Self::Dag)
    }

    #[inline]
    pub const fn is_variable(self) -> bool {
        matches!(self, Self::Local | Self::Bound | Self::ClassArgument | Self::MulticlassArgument)
    }
}
