//! What chunking must be told about an agent's attributes.

use soarlet_kernel::{Fault, Machine, Symbol, SymbolTypes};
use soarlet_lang::{Program, Settings, SymbolType};

use crate::host::Kernel;
use crate::view::HostWord;

/// The attributes that are singletons in Soar whatever the commands say: those of the architecture,
/// and those that the top state has before any command is read.
const ARCHITECTURAL: &str = "operator superstate type impasse attribute io input-link output-link \
    reward-link smem epmem command result present-id";

/// Tells the kernel of an agent that learns about its multi-attributes and its singletons.
pub(crate) fn prepare<W: HostWord>(kernel: &mut Kernel<W>, program: &Program) {
    for (attribute, values) in &program.multi_attributes {
        let attribute = symbol(kernel, attribute);
        kernel.add_multi_attribute(attribute, (*values).try_into().unwrap_or(u8::MAX));
    }
    add_singletons(kernel, &program.settings);
}

/// With no commands about singletons, an agent needs no patterns.
pub(crate) fn add_singletons<W: HostWord>(kernel: &mut Kernel<W>, settings: &Settings) {
    let mut add = |id, attribute: &str, value| {
        let attribute = symbol(kernel, attribute);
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

fn symbol<W: HostWord>(kernel: &mut Kernel<W>, name: &str) -> Symbol<W> {
    let symbol = kernel.machine.symbols.intern(name);
    symbol.unwrap_or_else(|_| kernel.machine.fault(Fault::TooManySymbols))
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
