//! @generated from grammar.pest by `cargo test -p tablewright-dsl grammar`. Do not edit.
#![allow(dead_code)]
type State<'i> = Box<pest::ParserState<'i, Rule>>;
type Parsed<'i> = pest::ParseResult<State<'i>>;
#[allow(non_camel_case_types)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rule {
    name,
    string,
    code,
    integer,
    boolean,
    primitive_type,
    operator,
    label,
    field_keyword,
    unset,
    paste,
    fault,
    statement,
    def,
    defm,
    class,
    multiclass,
    defvar,
    defset,
    deftype,
    let_in,
    let_item,
    foreach,
    if_then,
    assert,
    dump,
    let_name,
    let_mode,
    let_bits,
    block,
    braced_block,
    bare_block,
    record_name,
    parameters,
    parents,
    arguments,
    argument,
    named_value,
    body,
    body_item,
    let_field,
    declaration,
    data_type,
    list_type,
    bits_type,
    value,
    atom,
    strings,
    suffixes,
    suffix,
    member,
    trailing_paste,
    bit_slice,
    list_slice,
    trailing_comma,
    ranges,
    range,
    negated_end,
    bits,
    list,
    type_argument,
    dag,
    dag_arg,
    labelled,
    bare_label,
    bang,
    cond,
    cond_arm,
    switch,
    switch_arm,
    switch_result,
    broken,
    lost_name,
    lost_piece,
    lost_text,
    a_name,
    semicolon,
    equals,
    comma,
    open_paren,
    close_paren,
    close_bracket,
    close_brace,
    close_angle,
    keyword_in,
    keyword_then,
    want_statement,
    want_body_item,
    want_value,
    want_type,
    want_name,
    want_label,
    want_integer,
    want_comma,
    want_colon,
    want_body,
    want_semicolon,
    want_equals,
    want_open_paren,
    want_close_paren,
    want_close_bracket,
    want_close_brace,
    want_close_angle,
    want_in,
    want_then,
    never,
}
/// The next byte, or 0 at the end.
#[inline(always)]
fn peek(state: &State<'_>) -> u8 {
    let here = state.position();
    let bytes = here.span(here).get_input().as_bytes();
    if here.pos() < bytes.len() { bytes[here.pos()] } else { 0 }
}
/// Several times quicker than matching a string.
#[inline(always)]
fn byte(state: State<'_>, wanted: u8) -> Parsed<'_> {
    if peek(&state) == wanted { state.skip(1) } else { Err(state) }
}
pub fn name<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'N')
}
pub fn string<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'S')
}
pub fn code<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'C')
}
pub fn integer<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'I')
}
pub fn boolean<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'B')
}
pub fn primitive_type<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'T')
}
pub fn operator<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'O')
}
pub fn label<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'L')
}
pub fn field_keyword<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.match_string("field ")
}
pub fn unset<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'?')
}
pub fn paste<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'#')
}
pub fn fault<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    never::<TRY_ALL>(state)
}
pub fn statement<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    if TRY_ALL || matches!(peek(&state), b'd') {
        def::<TRY_ALL>(state)
    } else {
        Err(state)
    }
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'd') {
                defm::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'l') {
                let_in::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'c') {
                class::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'f') {
                foreach::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'i') {
                if_then::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'd') {
                defvar::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'm') {
                multiclass::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'd') {
                defset::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'd') {
                deftype::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'a') {
                assert::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'd') {
                dump::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'D' | b'F' | b'P' | b'_') {
                broken::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_statement::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn def<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::def,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("def ")
                            .and_then(|state| {
                                if TRY_ALL
                                    || matches!(
                                        peek(&state),
                                        b'\n' | b'!' | b'(' | b'?' | b'B' | b'C' | b'I' | b'N'
                                        | b'O' | b'S' | b'[' | b'{'
                                    )
                                {
                                    state.optional(record_name::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b':') {
                                    state.optional(parents::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(body::<TRY_ALL>)
                    })
            },
        )
}
pub fn defm<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::defm,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("defm ")
                            .and_then(|state| {
                                if TRY_ALL
                                    || matches!(
                                        peek(&state),
                                        b'\n' | b'!' | b'(' | b'?' | b'B' | b'C' | b'I' | b'N'
                                        | b'O' | b'S' | b'[' | b'{'
                                    )
                                {
                                    state.optional(record_name::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b':') {
                                    parents::<TRY_ALL>(state)
                                } else {
                                    Err(state)
                                }
                                    .or_else(|state| {
                                        if TRY_ALL || matches!(peek(&state), b'\n') {
                                            want_colon::<TRY_ALL>(state)
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                            .and_then(semicolon::<TRY_ALL>)
                    })
            },
        )
}
pub fn class<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::class,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("class ")
                            .and_then(a_name::<TRY_ALL>)
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'<') {
                                    state.optional(parameters::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b':') {
                                    state.optional(parents::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(body::<TRY_ALL>)
                    })
            },
        )
}
pub fn multiclass<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::multiclass,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("multiclass ")
                            .and_then(a_name::<TRY_ALL>)
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'<') {
                                    state.optional(parameters::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b':') {
                                    state.optional(parents::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'{') {
                                    braced_block::<TRY_ALL>(state)
                                } else {
                                    Err(state)
                                }
                                    .or_else(|state| byte(state, b';'))
                                    .or_else(|state| {
                                        if TRY_ALL || matches!(peek(&state), b'\n') {
                                            want_body::<TRY_ALL>(state)
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                    })
            },
        )
}
pub fn defvar<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::defvar,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("defvar ")
                            .and_then(a_name::<TRY_ALL>)
                            .and_then(equals::<TRY_ALL>)
                            .and_then(value::<TRY_ALL>)
                            .and_then(semicolon::<TRY_ALL>)
                    })
            },
        )
}
pub fn defset<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::defset,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("defset ")
                            .and_then(data_type::<TRY_ALL>)
                            .and_then(a_name::<TRY_ALL>)
                            .and_then(equals::<TRY_ALL>)
                            .and_then(braced_block::<TRY_ALL>)
                    })
            },
        )
}
pub fn deftype<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::deftype,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("deftype ")
                            .and_then(a_name::<TRY_ALL>)
                            .and_then(equals::<TRY_ALL>)
                            .and_then(data_type::<TRY_ALL>)
                            .and_then(semicolon::<TRY_ALL>)
                    })
            },
        )
}
pub fn let_in<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::let_in,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("let ")
                            .and_then(let_item::<TRY_ALL>)
                            .and_then(|state| {
                                state
                                    .repeat(|state| {
                                        if TRY_ALL || matches!(peek(&state), b',') {
                                            state
                                                .sequence(|state| {
                                                    byte(state, b',').and_then(let_item::<TRY_ALL>)
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                            .and_then(keyword_in::<TRY_ALL>)
                            .and_then(block::<TRY_ALL>)
                    })
            },
        )
}
pub fn let_item<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::let_item,
            |state| {
                state
                    .sequence(|state| {
                        let_name::<TRY_ALL>(state)
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'<' | b'{') {
                                    state
                                        .optional(|state| {
                                            if TRY_ALL || matches!(peek(&state), b'<') {
                                                state
                                                    .sequence(|state| {
                                                        byte(state, b'<')
                                                            .and_then(ranges::<TRY_ALL>)
                                                            .and_then(close_angle::<TRY_ALL>)
                                                    })
                                            } else {
                                                Err(state)
                                            }
                                                .or_else(|state| {
                                                    if TRY_ALL || matches!(peek(&state), b'{') {
                                                        let_bits::<TRY_ALL>(state)
                                                    } else {
                                                        Err(state)
                                                    }
                                                })
                                        })
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(equals::<TRY_ALL>)
                            .and_then(value::<TRY_ALL>)
                    })
            },
        )
}
pub fn foreach<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::foreach,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("foreach ")
                            .and_then(a_name::<TRY_ALL>)
                            .and_then(equals::<TRY_ALL>)
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'{') {
                                    state
                                        .sequence(|state| {
                                            byte(state, b'{')
                                                .and_then(ranges::<TRY_ALL>)
                                                .and_then(close_brace::<TRY_ALL>)
                                        })
                                } else {
                                    Err(state)
                                }
                                    .or_else(|state| {
                                        if TRY_ALL
                                            || matches!(
                                                peek(&state),
                                                b'\n' | b'!' | b'(' | b'?' | b'B' | b'C' | b'I' | b'N'
                                                | b'O' | b'S' | b'[' | b'{'
                                            )
                                        {
                                            range::<TRY_ALL>(state)
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                            .and_then(keyword_in::<TRY_ALL>)
                            .and_then(block::<TRY_ALL>)
                    })
            },
        )
}
pub fn if_then<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::if_then,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("if ")
                            .and_then(value::<TRY_ALL>)
                            .and_then(keyword_then::<TRY_ALL>)
                            .and_then(block::<TRY_ALL>)
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'e') {
                                    state
                                        .sequence(|state| {
                                            state.match_string("else ").and_then(block::<TRY_ALL>)
                                        })
                                } else {
                                    Err(state)
                                }
                                    .or_else(|state| {
                                        if TRY_ALL || matches!(peek(&state), b'e') {
                                            state.lookahead(false, |state| state.match_string("else "))
                                        } else {
                                            Ok(state)
                                        }
                                    })
                            })
                    })
            },
        )
}
pub fn assert<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::assert,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("assert ")
                            .and_then(value::<TRY_ALL>)
                            .and_then(comma::<TRY_ALL>)
                            .and_then(value::<TRY_ALL>)
                            .and_then(semicolon::<TRY_ALL>)
                    })
            },
        )
}
pub fn dump<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::dump,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("dump ")
                            .and_then(value::<TRY_ALL>)
                            .and_then(semicolon::<TRY_ALL>)
                    })
            },
        )
}
pub fn let_name<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    if TRY_ALL || matches!(peek(&state), b'N') {
        state
            .sequence(|state| {
                state
                    .lookahead(true, |state| state.match_string("NN"))
                    .and_then(let_mode::<TRY_ALL>)
                    .and_then(name::<TRY_ALL>)
            })
    } else {
        Err(state)
    }
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n' | b'N') {
                a_name::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn let_mode<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::let_mode, name::<TRY_ALL>)
}
pub fn let_bits<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .sequence(|state| {
            byte(state, b'{')
                .and_then(ranges::<TRY_ALL>)
                .and_then(close_brace::<TRY_ALL>)
        })
}
pub fn block<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    if TRY_ALL || matches!(peek(&state), b'{') {
        braced_block::<TRY_ALL>(state)
    } else {
        Err(state)
    }
        .or_else(|state| {
            if TRY_ALL
                || matches!(
                    peek(&state),
                    b'\n' | b'D' | b'F' | b'P' | b'_' | b'a' | b'c' | b'd' | b'f' | b'i'
                    | b'l' | b'm'
                )
            {
                bare_block::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn braced_block<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::braced_block,
            |state| {
                state
                    .sequence(|state| {
                        byte(state, b'{')
                            .and_then(|state| {
                                state
                                    .repeat(|state| {
                                        if TRY_ALL
                                            || matches!(
                                                peek(&state),
                                                b'\n' | b'D' | b'F' | b'P' | b'_' | b'a' | b'c' | b'd'
                                                | b'f' | b'i' | b'l' | b'm'
                                            )
                                        {
                                            state
                                                .sequence(|state| {
                                                    if TRY_ALL || matches!(peek(&state), b'}') {
                                                        state.lookahead(false, |state| byte(state, b'}'))
                                                    } else {
                                                        Ok(state)
                                                    }
                                                        .and_then(statement::<TRY_ALL>)
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                            .and_then(close_brace::<TRY_ALL>)
                    })
            },
        )
}
pub fn bare_block<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::bare_block, statement::<TRY_ALL>)
}
pub fn record_name<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::record_name,
            |state| {
                state
                    .sequence(|state| {
                        if TRY_ALL || matches!(peek(&state), b':' | b';' | b'{') {
                            state
                                .lookahead(
                                    false,
                                    |state| {
                                        byte(state, b':')
                                            .or_else(|state| byte(state, b';'))
                                            .or_else(|state| byte(state, b'{'))
                                    },
                                )
                        } else {
                            Ok(state)
                        }
                            .and_then(atom::<TRY_ALL>)
                            .and_then(|state| {
                                state
                                    .repeat(|state| {
                                        if TRY_ALL || matches!(peek(&state), b'#' | b'.' | b'[') {
                                            state
                                                .sequence(|state| {
                                                    state
                                                        .lookahead(
                                                            true,
                                                            |state| {
                                                                byte(state, b'#')
                                                                    .or_else(|state| byte(state, b'.'))
                                                                    .or_else(|state| byte(state, b'['))
                                                            },
                                                        )
                                                        .and_then(suffix::<TRY_ALL>)
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                    })
            },
        )
}
pub fn parameters<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::parameters,
            |state| {
                state
                    .sequence(|state| {
                        byte(state, b'<')
                            .and_then(declaration::<TRY_ALL>)
                            .and_then(|state| {
                                state
                                    .repeat(|state| {
                                        if TRY_ALL || matches!(peek(&state), b',') {
                                            state
                                                .sequence(|state| {
                                                    byte(state, b',').and_then(declaration::<TRY_ALL>)
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                            .and_then(|state| {
                                byte(state, b'>')
                                    .or_else(|state| {
                                        if TRY_ALL || matches!(peek(&state), b'\n') {
                                            want_comma::<TRY_ALL>(state)
                                        } else {
                                            Err(state)
                                        }
                                    })
                                    .or_else(|state| {
                                        if TRY_ALL || matches!(peek(&state), b'\n') {
                                            want_close_angle::<TRY_ALL>(state)
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                    })
            },
        )
}
pub fn parents<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::parents,
            |state| {
                state
                    .sequence(|state| {
                        byte(state, b':')
                            .and_then(a_name::<TRY_ALL>)
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'<') {
                                    state.optional(arguments::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(|state| {
                                state
                                    .repeat(|state| {
                                        if TRY_ALL || matches!(peek(&state), b',') {
                                            state
                                                .sequence(|state| {
                                                    byte(state, b',')
                                                        .and_then(a_name::<TRY_ALL>)
                                                        .and_then(|state| {
                                                            if TRY_ALL || matches!(peek(&state), b'<') {
                                                                state.optional(arguments::<TRY_ALL>)
                                                            } else {
                                                                Ok(state)
                                                            }
                                                        })
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                    })
            },
        )
}
pub fn arguments<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::arguments,
            |state| {
                state
                    .sequence(|state| {
                        byte(state, b'<')
                            .and_then(|state| {
                                byte(state, b'>')
                                    .or_else(|state| {
                                        if TRY_ALL
                                            || matches!(
                                                peek(&state),
                                                b'\n' | b'!' | b'(' | b'?' | b'B' | b'C' | b'I' | b'N'
                                                | b'O' | b'S' | b'[' | b'{'
                                            )
                                        {
                                            state
                                                .sequence(|state| {
                                                    argument::<TRY_ALL>(state)
                                                        .and_then(|state| {
                                                            state
                                                                .repeat(|state| {
                                                                    if TRY_ALL || matches!(peek(&state), b',') {
                                                                        state
                                                                            .sequence(|state| {
                                                                                byte(state, b',').and_then(argument::<TRY_ALL>)
                                                                            })
                                                                    } else {
                                                                        Err(state)
                                                                    }
                                                                })
                                                        })
                                                        .and_then(|state| {
                                                            byte(state, b'>')
                                                                .or_else(|state| {
                                                                    if TRY_ALL || matches!(peek(&state), b'\n') {
                                                                        want_comma::<TRY_ALL>(state)
                                                                    } else {
                                                                        Err(state)
                                                                    }
                                                                })
                                                                .or_else(|state| {
                                                                    if TRY_ALL || matches!(peek(&state), b'\n') {
                                                                        want_close_angle::<TRY_ALL>(state)
                                                                    } else {
                                                                        Err(state)
                                                                    }
                                                                })
                                                        })
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                    })
            },
        )
}
pub fn argument<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    value::<TRY_ALL>(state)
        .and_then(|state| {
            if TRY_ALL || matches!(peek(&state), b'=') {
                state.optional(named_value::<TRY_ALL>)
            } else {
                Ok(state)
            }
        })
}
pub fn named_value<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::named_value,
            |state| state.sequence(|state| byte(state, b'=').and_then(value::<TRY_ALL>)),
        )
}
pub fn body<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::body,
            |state| {
                byte(state, b';')
                    .or_else(|state| {
                        if TRY_ALL || matches!(peek(&state), b'{') {
                            state
                                .sequence(|state| {
                                    byte(state, b'{')
                                        .and_then(|state| {
                                            state
                                                .repeat(|state| {
                                                    if TRY_ALL
                                                        || matches!(
                                                            peek(&state),
                                                            b'\n' | b'D' | b'F' | b'N' | b'P' | b'T' | b'_' | b'a'
                                                            | b'b' | b'd' | b'f' | b'l'
                                                        )
                                                    {
                                                        state
                                                            .sequence(|state| {
                                                                if TRY_ALL || matches!(peek(&state), b'}') {
                                                                    state.lookahead(false, |state| byte(state, b'}'))
                                                                } else {
                                                                    Ok(state)
                                                                }
                                                                    .and_then(body_item::<TRY_ALL>)
                                                            })
                                                    } else {
                                                        Err(state)
                                                    }
                                                })
                                        })
                                        .and_then(close_brace::<TRY_ALL>)
                                })
                        } else {
                            Err(state)
                        }
                    })
                    .or_else(|state| {
                        if TRY_ALL || matches!(peek(&state), b'\n') {
                            want_body::<TRY_ALL>(state)
                        } else {
                            Err(state)
                        }
                    })
            },
        )
}
pub fn body_item<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    if TRY_ALL || matches!(peek(&state), b'l') {
        let_field::<TRY_ALL>(state)
    } else {
        Err(state)
    }
        .or_else(|state| {
            if TRY_ALL
                || matches!(peek(&state), b'\n' | b'N' | b'T' | b'b' | b'f' | b'l')
            {
                state
                    .sequence(|state| {
                        declaration::<TRY_ALL>(state).and_then(semicolon::<TRY_ALL>)
                    })
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'd') {
                defvar::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'a') {
                assert::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'd') {
                dump::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'D' | b'F' | b'P' | b'_') {
                broken::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_body_item::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn let_field<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::let_field,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("let ")
                            .and_then(let_name::<TRY_ALL>)
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'{') {
                                    state.optional(let_bits::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(equals::<TRY_ALL>)
                            .and_then(value::<TRY_ALL>)
                            .and_then(semicolon::<TRY_ALL>)
                    })
            },
        )
}
pub fn declaration<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::declaration,
            |state| {
                state
                    .sequence(|state| {
                        if TRY_ALL || matches!(peek(&state), b'f') {
                            state.optional(field_keyword::<TRY_ALL>)
                        } else {
                            Ok(state)
                        }
                            .and_then(data_type::<TRY_ALL>)
                            .and_then(a_name::<TRY_ALL>)
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'=') {
                                    state
                                        .optional(|state| {
                                            state
                                                .sequence(|state| {
                                                    byte(state, b'=').and_then(value::<TRY_ALL>)
                                                })
                                        })
                                } else {
                                    Ok(state)
                                }
                            })
                    })
            },
        )
}
pub fn data_type<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    if TRY_ALL || matches!(peek(&state), b'T') {
        primitive_type::<TRY_ALL>(state)
    } else {
        Err(state)
    }
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'N') {
                name::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'l') {
                list_type::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'b') {
                bits_type::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_type::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn list_type<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::list_type,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("list <")
                            .and_then(data_type::<TRY_ALL>)
                            .and_then(close_angle::<TRY_ALL>)
                    })
            },
        )
}
pub fn bits_type<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::bits_type,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("bits <")
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'I') {
                                    integer::<TRY_ALL>(state)
                                } else {
                                    Err(state)
                                }
                                    .or_else(|state| {
                                        if TRY_ALL || matches!(peek(&state), b'\n') {
                                            want_integer::<TRY_ALL>(state)
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                            .and_then(close_angle::<TRY_ALL>)
                    })
            },
        )
}
pub fn value<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    atom::<TRY_ALL>(state)
        .and_then(|state| {
            if TRY_ALL || matches!(peek(&state), b'#' | b'.' | b'[' | b'{') {
                state.optional(suffixes::<TRY_ALL>)
            } else {
                Ok(state)
            }
        })
}
pub fn atom<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    if TRY_ALL || matches!(peek(&state), b'N') {
        name::<TRY_ALL>(state)
            .and_then(|state| {
                if TRY_ALL || matches!(peek(&state), b'<') {
                    state.optional(arguments::<TRY_ALL>)
                } else {
                    Ok(state)
                }
            })
    } else {
        Err(state)
    }
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'I') {
                integer::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'C') {
                code::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'B') {
                boolean::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'?') {
                unset::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'S') {
                strings::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'S') {
                string::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'(') {
                dag::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'[') {
                list::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'O') {
                bang::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'!') {
                cond::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'{') {
                bits::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'!') {
                switch::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_value::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn strings<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::strings,
            |state| {
                state
                    .match_string("SS")
                    .and_then(|state| {
                        state
                            .repeat(|state| {
                                if TRY_ALL || matches!(peek(&state), b'S') {
                                    string::<TRY_ALL>(state)
                                } else {
                                    Err(state)
                                }
                            })
                    })
            },
        )
}
pub fn suffixes<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .sequence(|state| {
            state
                .lookahead(
                    true,
                    |state| {
                        byte(state, b'#')
                            .or_else(|state| byte(state, b'.'))
                            .or_else(|state| byte(state, b'{'))
                            .or_else(|state| byte(state, b'['))
                    },
                )
                .and_then(suffix::<TRY_ALL>)
                .and_then(|state| {
                    state
                        .repeat(|state| {
                            if TRY_ALL
                                || matches!(peek(&state), b'#' | b'.' | b'[' | b'{')
                            {
                                suffix::<TRY_ALL>(state)
                            } else {
                                Err(state)
                            }
                        })
                })
        })
}
pub fn suffix<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    if TRY_ALL || matches!(peek(&state), b'.') {
        member::<TRY_ALL>(state)
    } else {
        Err(state)
    }
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'#') {
                trailing_paste::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'#') {
                state.sequence(|state| paste::<TRY_ALL>(state).and_then(atom::<TRY_ALL>))
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'{') {
                bit_slice::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'[') {
                list_slice::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn member<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::member,
            |state| {
                state
                    .sequence(|state| {
                        byte(state, b'.')
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'.') {
                                    state.lookahead(false, |state| byte(state, b'.'))
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(a_name::<TRY_ALL>)
                    })
            },
        )
}
pub fn trailing_paste<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::trailing_paste,
            |state| {
                state
                    .sequence(|state| {
                        paste::<TRY_ALL>(state)
                            .and_then(|state| {
                                state
                                    .lookahead(
                                        true,
                                        |state| {
                                            byte(state, b':')
                                                .or_else(|state| byte(state, b';'))
                                                .or_else(|state| byte(state, b'{'))
                                        },
                                    )
                            })
                    })
            },
        )
}
pub fn bit_slice<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::bit_slice,
            |state| {
                state
                    .sequence(|state| {
                        byte(state, b'{')
                            .and_then(ranges::<TRY_ALL>)
                            .and_then(close_brace::<TRY_ALL>)
                    })
            },
        )
}
pub fn list_slice<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::list_slice,
            |state| {
                state
                    .sequence(|state| {
                        byte(state, b'[')
                            .and_then(range::<TRY_ALL>)
                            .and_then(|state| {
                                state
                                    .repeat(|state| {
                                        if TRY_ALL || matches!(peek(&state), b',') {
                                            state
                                                .sequence(|state| {
                                                    byte(state, b',')
                                                        .and_then(|state| {
                                                            if TRY_ALL || matches!(peek(&state), b']') {
                                                                state.lookahead(false, |state| byte(state, b']'))
                                                            } else {
                                                                Ok(state)
                                                            }
                                                        })
                                                        .and_then(range::<TRY_ALL>)
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b',') {
                                    state.optional(trailing_comma::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(close_bracket::<TRY_ALL>)
                    })
            },
        )
}
pub fn trailing_comma<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::trailing_comma, |state| byte(state, b','))
}
pub fn ranges<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::ranges,
            |state| {
                range::<TRY_ALL>(state)
                    .and_then(|state| {
                        state
                            .repeat(|state| {
                                if TRY_ALL || matches!(peek(&state), b',') {
                                    state
                                        .sequence(|state| {
                                            byte(state, b',').and_then(range::<TRY_ALL>)
                                        })
                                } else {
                                    Err(state)
                                }
                            })
                    })
            },
        )
}
pub fn range<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::range,
            |state| {
                value::<TRY_ALL>(state)
                    .and_then(|state| {
                        if TRY_ALL || matches!(peek(&state), b'-' | b'.' | b'I') {
                            state
                                .optional(|state| {
                                    if TRY_ALL || matches!(peek(&state), b'I') {
                                        negated_end::<TRY_ALL>(state)
                                    } else {
                                        Err(state)
                                    }
                                        .or_else(|state| {
                                            if TRY_ALL || matches!(peek(&state), b'-' | b'.') {
                                                state
                                                    .sequence(|state| {
                                                        state
                                                            .match_string("...")
                                                            .or_else(|state| byte(state, b'-'))
                                                            .and_then(value::<TRY_ALL>)
                                                    })
                                            } else {
                                                Err(state)
                                            }
                                        })
                                })
                        } else {
                            Ok(state)
                        }
                    })
            },
        )
}
pub fn negated_end<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::negated_end, integer::<TRY_ALL>)
}
pub fn bits<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::bits,
            |state| {
                state
                    .sequence(|state| {
                        byte(state, b'{')
                            .and_then(|state| {
                                byte(state, b'}')
                                    .or_else(|state| {
                                        if TRY_ALL
                                            || matches!(
                                                peek(&state),
                                                b'\n' | b'!' | b'(' | b'?' | b'B' | b'C' | b'I' | b'N'
                                                | b'O' | b'S' | b'[' | b'{'
                                            )
                                        {
                                            state
                                                .sequence(|state| {
                                                    value::<TRY_ALL>(state)
                                                        .and_then(|state| {
                                                            state
                                                                .repeat(|state| {
                                                                    if TRY_ALL || matches!(peek(&state), b',') {
                                                                        state
                                                                            .sequence(|state| {
                                                                                byte(state, b',').and_then(value::<TRY_ALL>)
                                                                            })
                                                                    } else {
                                                                        Err(state)
                                                                    }
                                                                })
                                                        })
                                                        .and_then(|state| {
                                                            byte(state, b'}')
                                                                .or_else(|state| {
                                                                    if TRY_ALL || matches!(peek(&state), b'\n') {
                                                                        want_comma::<TRY_ALL>(state)
                                                                    } else {
                                                                        Err(state)
                                                                    }
                                                                })
                                                                .or_else(|state| {
                                                                    if TRY_ALL || matches!(peek(&state), b'\n') {
                                                                        want_close_brace::<TRY_ALL>(state)
                                                                    } else {
                                                                        Err(state)
                                                                    }
                                                                })
                                                        })
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                    })
            },
        )
}
pub fn list<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::list,
            |state| {
                state
                    .sequence(|state| {
                        byte(state, b'[')
                            .and_then(|state| {
                                byte(state, b']')
                                    .or_else(|state| {
                                        if TRY_ALL
                                            || matches!(
                                                peek(&state),
                                                b'\n' | b'!' | b'(' | b'?' | b'B' | b'C' | b'I' | b'N'
                                                | b'O' | b'S' | b'[' | b'{'
                                            )
                                        {
                                            state
                                                .sequence(|state| {
                                                    value::<TRY_ALL>(state)
                                                        .and_then(|state| {
                                                            state
                                                                .repeat(|state| {
                                                                    if TRY_ALL || matches!(peek(&state), b',') {
                                                                        state
                                                                            .sequence(|state| {
                                                                                byte(state, b',')
                                                                                    .and_then(|state| {
                                                                                        if TRY_ALL || matches!(peek(&state), b']') {
                                                                                            state.lookahead(false, |state| byte(state, b']'))
                                                                                        } else {
                                                                                            Ok(state)
                                                                                        }
                                                                                    })
                                                                                    .and_then(value::<TRY_ALL>)
                                                                            })
                                                                    } else {
                                                                        Err(state)
                                                                    }
                                                                })
                                                        })
                                                        .and_then(|state| {
                                                            if TRY_ALL || matches!(peek(&state), b',') {
                                                                state.optional(|state| byte(state, b','))
                                                            } else {
                                                                Ok(state)
                                                            }
                                                        })
                                                        .and_then(close_bracket::<TRY_ALL>)
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'<') {
                                    state.optional(type_argument::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                    })
            },
        )
}
pub fn type_argument<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::type_argument,
            |state| {
                state
                    .sequence(|state| {
                        byte(state, b'<')
                            .and_then(data_type::<TRY_ALL>)
                            .and_then(close_angle::<TRY_ALL>)
                    })
            },
        )
}
pub fn dag<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::dag,
            |state| {
                state
                    .sequence(|state| {
                        byte(state, b'(')
                            .and_then(labelled::<TRY_ALL>)
                            .and_then(|state| {
                                byte(state, b')')
                                    .or_else(|state| {
                                        if TRY_ALL
                                            || matches!(
                                                peek(&state),
                                                b'\n' | b'!' | b'(' | b'?' | b'B' | b'C' | b'I' | b'L'
                                                | b'N' | b'O' | b'S' | b'[' | b'{'
                                            )
                                        {
                                            state
                                                .sequence(|state| {
                                                    dag_arg::<TRY_ALL>(state)
                                                        .and_then(|state| {
                                                            state
                                                                .repeat(|state| {
                                                                    if TRY_ALL || matches!(peek(&state), b',') {
                                                                        state
                                                                            .sequence(|state| {
                                                                                byte(state, b',').and_then(dag_arg::<TRY_ALL>)
                                                                            })
                                                                    } else {
                                                                        Err(state)
                                                                    }
                                                                })
                                                        })
                                                        .and_then(close_paren::<TRY_ALL>)
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                    })
            },
        )
}
pub fn dag_arg<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    if TRY_ALL
        || matches!(
            peek(&state),
            b'\n' | b'!' | b'(' | b'?' | b'B' | b'C' | b'I' | b'N' | b'O' | b'S' | b'['
            | b'{'
        )
    {
        labelled::<TRY_ALL>(state)
    } else {
        Err(state)
    }
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'L') {
                bare_label::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn labelled<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    value::<TRY_ALL>(state)
        .and_then(|state| {
            if TRY_ALL || matches!(peek(&state), b':') {
                state
                    .optional(|state| {
                        state
                            .sequence(|state| {
                                byte(state, b':')
                                    .and_then(|state| {
                                        if TRY_ALL || matches!(peek(&state), b'L') {
                                            label::<TRY_ALL>(state)
                                        } else {
                                            Err(state)
                                        }
                                            .or_else(|state| {
                                                if TRY_ALL || matches!(peek(&state), b'\n') {
                                                    want_label::<TRY_ALL>(state)
                                                } else {
                                                    Err(state)
                                                }
                                            })
                                    })
                            })
                    })
            } else {
                Ok(state)
            }
        })
}
pub fn bare_label<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::bare_label, label::<TRY_ALL>)
}
pub fn bang<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::bang,
            |state| {
                state
                    .sequence(|state| {
                        operator::<TRY_ALL>(state)
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b'<') {
                                    state.optional(type_argument::<TRY_ALL>)
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(open_paren::<TRY_ALL>)
                            .and_then(|state| {
                                byte(state, b')')
                                    .or_else(|state| {
                                        if TRY_ALL
                                            || matches!(
                                                peek(&state),
                                                b'\n' | b'!' | b'(' | b'?' | b'B' | b'C' | b'I' | b'N'
                                                | b'O' | b'S' | b'[' | b'{'
                                            )
                                        {
                                            state
                                                .sequence(|state| {
                                                    value::<TRY_ALL>(state)
                                                        .and_then(|state| {
                                                            state
                                                                .repeat(|state| {
                                                                    if TRY_ALL || matches!(peek(&state), b',') {
                                                                        state
                                                                            .sequence(|state| {
                                                                                byte(state, b',').and_then(value::<TRY_ALL>)
                                                                            })
                                                                    } else {
                                                                        Err(state)
                                                                    }
                                                                })
                                                        })
                                                        .and_then(close_paren::<TRY_ALL>)
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                    })
            },
        )
}
pub fn cond<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::cond,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("!cond")
                            .and_then(open_paren::<TRY_ALL>)
                            .and_then(cond_arm::<TRY_ALL>)
                            .and_then(|state| {
                                state
                                    .repeat(|state| {
                                        if TRY_ALL || matches!(peek(&state), b',') {
                                            state
                                                .sequence(|state| {
                                                    byte(state, b',')
                                                        .and_then(|state| {
                                                            if TRY_ALL || matches!(peek(&state), b')') {
                                                                state.lookahead(false, |state| byte(state, b')'))
                                                            } else {
                                                                Ok(state)
                                                            }
                                                        })
                                                        .and_then(cond_arm::<TRY_ALL>)
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b',') {
                                    state.optional(|state| byte(state, b','))
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(close_paren::<TRY_ALL>)
                    })
            },
        )
}
pub fn cond_arm<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .sequence(|state| {
            value::<TRY_ALL>(state)
                .and_then(|state| {
                    byte(state, b':')
                        .or_else(|state| {
                            if TRY_ALL || matches!(peek(&state), b'\n') {
                                want_colon::<TRY_ALL>(state)
                            } else {
                                Err(state)
                            }
                        })
                })
                .and_then(value::<TRY_ALL>)
        })
}
pub fn switch<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::switch,
            |state| {
                state
                    .sequence(|state| {
                        state
                            .match_string("!switch")
                            .and_then(open_paren::<TRY_ALL>)
                            .and_then(value::<TRY_ALL>)
                            .and_then(|state| {
                                state
                                    .repeat(|state| {
                                        if TRY_ALL || matches!(peek(&state), b',') {
                                            state
                                                .sequence(|state| {
                                                    byte(state, b',')
                                                        .and_then(|state| {
                                                            if TRY_ALL || matches!(peek(&state), b')') {
                                                                state.lookahead(false, |state| byte(state, b')'))
                                                            } else {
                                                                Ok(state)
                                                            }
                                                        })
                                                        .and_then(switch_arm::<TRY_ALL>)
                                                })
                                        } else {
                                            Err(state)
                                        }
                                    })
                            })
                            .and_then(|state| {
                                if TRY_ALL || matches!(peek(&state), b',') {
                                    state.optional(|state| byte(state, b','))
                                } else {
                                    Ok(state)
                                }
                            })
                            .and_then(close_paren::<TRY_ALL>)
                    })
            },
        )
}
pub fn switch_arm<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::switch_arm,
            |state| {
                value::<TRY_ALL>(state)
                    .and_then(|state| {
                        if TRY_ALL || matches!(peek(&state), b':') {
                            state.optional(switch_result::<TRY_ALL>)
                        } else {
                            Ok(state)
                        }
                    })
            },
        )
}
pub fn switch_result<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::switch_result,
            |state| state.sequence(|state| byte(state, b':').and_then(value::<TRY_ALL>)),
        )
}
pub fn broken<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .rule(
            Rule::broken,
            |state| {
                if TRY_ALL || matches!(peek(&state), b'D') {
                    lost_name::<TRY_ALL>(state)
                } else {
                    Err(state)
                }
                    .or_else(|state| {
                        if TRY_ALL || matches!(peek(&state), b'P') {
                            lost_piece::<TRY_ALL>(state)
                        } else {
                            Err(state)
                        }
                    })
                    .or_else(|state| {
                        if TRY_ALL || matches!(peek(&state), b'F') {
                            lost_text::<TRY_ALL>(state)
                        } else {
                            Err(state)
                        }
                    })
                    .or_else(|state| byte(state, b'_'))
                    .and_then(|state| {
                        state
                            .repeat(|state| {
                                if TRY_ALL
                                    || matches!(peek(&state), b'D' | b'F' | b'P' | b'_')
                                {
                                    if TRY_ALL || matches!(peek(&state), b'D') {
                                        lost_name::<TRY_ALL>(state)
                                    } else {
                                        Err(state)
                                    }
                                        .or_else(|state| {
                                            if TRY_ALL || matches!(peek(&state), b'P') {
                                                lost_piece::<TRY_ALL>(state)
                                            } else {
                                                Err(state)
                                            }
                                        })
                                        .or_else(|state| {
                                            if TRY_ALL || matches!(peek(&state), b'F') {
                                                lost_text::<TRY_ALL>(state)
                                            } else {
                                                Err(state)
                                            }
                                        })
                                        .or_else(|state| byte(state, b'_'))
                                } else {
                                    Err(state)
                                }
                            })
                    })
            },
        )
}
pub fn lost_name<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::lost_name, |state| byte(state, b'D'))
}
pub fn lost_piece<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::lost_piece, |state| byte(state, b'P'))
}
pub fn lost_text<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::lost_text, |state| byte(state, b'F'))
}
pub fn a_name<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    if TRY_ALL || matches!(peek(&state), b'N') {
        name::<TRY_ALL>(state)
    } else {
        Err(state)
    }
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_name::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn semicolon<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b';')
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_semicolon::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn equals<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'=')
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_equals::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn comma<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b',')
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_comma::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn open_paren<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'(')
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_open_paren::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn close_paren<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b')')
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_comma::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_close_paren::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn close_bracket<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b']')
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_comma::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_close_bracket::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn close_brace<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'}')
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_close_brace::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn close_angle<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'>')
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_close_angle::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn keyword_in<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .match_string("in ")
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_in::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn keyword_then<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state
        .match_string("then ")
        .or_else(|state| {
            if TRY_ALL || matches!(peek(&state), b'\n') {
                want_then::<TRY_ALL>(state)
            } else {
                Err(state)
            }
        })
}
pub fn want_statement<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_statement, never::<TRY_ALL>)
}
pub fn want_body_item<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_body_item, never::<TRY_ALL>)
}
pub fn want_value<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_value, never::<TRY_ALL>)
}
pub fn want_type<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_type, never::<TRY_ALL>)
}
pub fn want_name<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_name, never::<TRY_ALL>)
}
pub fn want_label<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_label, never::<TRY_ALL>)
}
pub fn want_integer<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_integer, never::<TRY_ALL>)
}
pub fn want_comma<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_comma, never::<TRY_ALL>)
}
pub fn want_colon<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_colon, never::<TRY_ALL>)
}
pub fn want_body<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_body, never::<TRY_ALL>)
}
pub fn want_semicolon<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_semicolon, never::<TRY_ALL>)
}
pub fn want_equals<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_equals, never::<TRY_ALL>)
}
pub fn want_open_paren<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_open_paren, never::<TRY_ALL>)
}
pub fn want_close_paren<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_close_paren, never::<TRY_ALL>)
}
pub fn want_close_bracket<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_close_bracket, never::<TRY_ALL>)
}
pub fn want_close_brace<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_close_brace, never::<TRY_ALL>)
}
pub fn want_close_angle<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_close_angle, never::<TRY_ALL>)
}
pub fn want_in<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_in, never::<TRY_ALL>)
}
pub fn want_then<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    state.rule(Rule::want_then, never::<TRY_ALL>)
}
pub fn never<const TRY_ALL: bool>(state: State<'_>) -> Parsed<'_> {
    byte(state, b'\n')
}
