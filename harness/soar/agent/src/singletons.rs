//! The patterns of singletons that an agent's kernel needs.

use soarlet_kernel::{Fault, Machine, SymbolTypes};
use soarlet_lang::{Settings, SymbolType};

use crate::host::Kernel;
use crate::view::HostWord;

/// The attributes that are singletons in Soar whatever the commands say: those of the architecture,
/// and those that the top state has before any command is read.
const ARCHITECTURAL: &str = "operator superstate type impasse attribute io input-link output-link \
    reward-link smem epmem command result present-id";

/// Gives an agent that learns its patterns. With no commands about them it needs none.
pub(crate) fn add<W: HostWord>(kernel: &mut Kernel<W>, settings: &Settings) {
    let mut add = |id, attribute: &str, value| {
        let attribute = kernel.machine.symbols.intern(attribute);
        let attribute = attribute.unwrap_or_else(|_| kernel.machine.fault(Fault::TooManySymbols));
        kernel.add_singleton(types(id), attribute, types(value));
    };
    if !settings.automatic_singletons {
        for attribute in ARCHITECTURAL.split(' ') {
            let is_of_state = matches!(attribute, "operator" | "impasse" | "attribute");
            let id = if is_of_state {
                SymbolType::State
            } else {
                SymbolType::Any
            };
            add(id, attribute, SymbolType::Any);
        }
    }
    for singleton in &settings.singletons {
        add(singleton.id, &singleton.attribute, singleton.value);
    }
}

fn types(pattern: SymbolType) -> SymbolTypes {
    match pattern {
        SymbolType::Any => SymbolTypes::ANY,
        SymbolType::State => SymbolTypes::STATE,
        SymbolType::Operator => SymbolTypes::OPERATOR,
        SymbolType::Identifier => SymbolTypes::IDENTIFIER,
        SymbolType::Constant => SymbolTypes::CONSTANT,
    }
}
