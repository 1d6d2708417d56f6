//! The commands that change settings: `chunk`, `learn`, `decide` and `soar`.

use super::Outcome;
use super::arguments::Arguments;
use crate::diagnostic::Problem;
use crate::{Learning, NumericMode, Policy, Selection, Settings, Singleton, SymbolType};

pub(super) fn chunk(settings: &mut Settings, mut arguments: Arguments<'_>) -> Outcome {
    const WORDS: &str = "always all enabled never none off disabled only on flagged except \
        all-except unflagged bottom-only add-osk allow-local-negations max-chunks max-dupes \
        naming-style interrupt explain-interrupt warning-interrupt singleton \
        automatically-create-singletons add-ltm-links allow-opaque timers stats help ?";
    match arguments.texts().first() {
        None => return Ok(()),
        Some(word) if word.starts_with('-') => {
            return Err(arguments
                .ignored("Soar 9.6.5 ignores it too; write `chunk always` or `chunk never`"));
        }
        Some(_) => {}
    }
    match arguments.keyword(WORDS)? {
        "always" | "all" | "enabled" => settings.learning = Some(Learning::Always),
        "never" | "none" | "off" | "disabled" => settings.learning = Some(Learning::Never),
        "only" | "flagged" => settings.learning = Some(Learning::Only),
        "except" | "all-except" | "unflagged" => settings.learning = Some(Learning::Except),
        "on" => {
            settings.learning = Some(Learning::Only);
            arguments.end()?;
            let message = "`chunk on` is short for `chunk only`, as in Soar 9.6.5";
            return Err(Problem::warning(arguments.span, message)
                .help("write `chunk always` to learn in every state"));
        }
        "bottom-only" => {
            let on = arguments.optional(Arguments::switch)?;
            settings.bottom_only = on.unwrap_or(settings.bottom_only);
        }
        "add-osk" => settings.add_osk = arguments.optional(Arguments::switch)?.or(settings.add_osk),
        "allow-local-negations" => {
            let on = arguments.optional(Arguments::switch)?;
            settings.allow_local_negations = on.unwrap_or(settings.allow_local_negations);
        }
        "automatically-create-singletons" => {
            let on = arguments.optional(Arguments::switch)?;
            settings.automatic_singletons = on.unwrap_or(settings.automatic_singletons);
        }
        "max-chunks" => {
            let most = arguments.optional(Arguments::count)?;
            settings.max_chunks = most.unwrap_or(settings.max_chunks);
        }
        "max-dupes" => {
            let most = arguments.optional(Arguments::count)?;
            settings.max_dupes = most.unwrap_or(settings.max_dupes);
        }
        "interrupt" | "explain-interrupt" | "warning-interrupt" => {
            if arguments.optional(Arguments::switch)? == Some(true) {
                return Err(arguments.ignored("a run does not pause when it learns"));
            }
        }
        "singleton" => singleton(&mut settings.singletons, &mut arguments)?,
        _ => return Ok(()),
    }
    arguments.end()
}

fn singleton(singletons: &mut Vec<Singleton>, arguments: &mut Arguments<'_>) -> Outcome {
    let options = arguments.options("r:remove c:clear")?;
    if options.contains(&"clear") {
        singletons.clear();
    }
    if arguments.is_empty() {
        return Ok(());
    }
    let id = symbol_type(arguments)?;
    let attribute = arguments.word("an attribute")?.text.to_owned();
    let value = symbol_type(arguments)?;
    singletons.retain(|singleton| singleton.attribute != attribute);
    if !options.contains(&"remove") {
        singletons.push(Singleton {
            id,
            attribute,
            value,
        });
    }
    Ok(())
}

fn symbol_type(arguments: &mut Arguments<'_>) -> Outcome<SymbolType> {
    Ok(
        match arguments.keyword("any state operator identifier constant")? {
            "state" => SymbolType::State,
            "operator" => SymbolType::Operator,
            "identifier" => SymbolType::Identifier,
            "constant" => SymbolType::Constant,
            _ => SymbolType::Any,
        },
    )
}

pub(super) fn learn(settings: &mut Settings, mut arguments: Arguments<'_>) -> Outcome {
    const OPTIONS: &str = "e:enable :on d:disable :off E:except o:only a:all-levels b:bottom-up \
        l:list n:local-negations :enable-through-local-negations N:no-local-negations \
        :disable-through-local-negations p:desirability-prefs P:no-desirability-prefs";
    let options = arguments.options(OPTIONS)?;
    arguments.end()?;
    for option in options {
        match option {
            "enable" | "on" => settings.learning = Some(Learning::Always),
            "disable" | "off" => settings.learning = Some(Learning::Never),
            "except" => settings.learning = Some(Learning::Except),
            "only" => settings.learning = Some(Learning::Only),
            "all-levels" => settings.bottom_only = false,
            "bottom-up" => settings.bottom_only = true,
            "desirability-prefs" => settings.add_osk = Some(true),
            "no-desirability-prefs" => settings.add_osk = Some(false),
            "no-local-negations" | "disable-through-local-negations" => {
                settings.allow_local_negations = false;
            }
            "local-negations" | "enable-through-local-negations" => {
                settings.allow_local_negations = true;
            }
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn decide(settings: &mut Settings, mut arguments: Arguments<'_>) -> Outcome {
    const WORDS: &str = "indifferent-selection numeric-indifferent-mode set-random-seed srand select predict help ?";
    match arguments.optional(|arguments| arguments.keyword(WORDS))? {
        Some("indifferent-selection") => return indifferent_selection(settings, arguments),
        Some("numeric-indifferent-mode") => {
            for option in arguments.options("a:avg :average s:sum")? {
                settings.numeric_mode = match option {
                    "sum" => NumericMode::Sum,
                    _ => NumericMode::Average,
                };
            }
        }
        Some("set-random-seed" | "srand") => {
            let fits = |seed: &i64| (i32::MIN.into()..=u32::MAX.into()).contains(seed);
            let seed = arguments.optional(|a| a.number("a whole number of 32 bits", fits))?;
            // A negative seed wraps round, as in Soar.
            settings.seed = seed.map(|seed| seed as u32);
        }
        Some("select") => return Err(arguments.unsupported("prefer the operator with a rule")),
        _ => {}
    }
    arguments.end()
}

fn indifferent_selection(settings: &mut Settings, mut arguments: Arguments<'_>) -> Outcome {
    const OPTIONS: &str = "b:boltzmann g:epsilon-greedy x:softmax f:first l:last e:epsilon \
        t:temperature a:auto-reduce p:reduction-policy r:reduction-rate s:stats";
    for option in arguments.options(OPTIONS)? {
        match option {
            "boltzmann" => settings.selection = Selection::Random(Policy::Boltzmann),
            "epsilon-greedy" => settings.selection = Selection::Random(Policy::EpsilonGreedy),
            "softmax" => settings.selection = Selection::Random(Policy::Softmax),
            "first" => settings.selection = Selection::First,
            "last" => settings.selection = Selection::Last,
            "epsilon" if !arguments.is_empty() => {
                let is_chance = |epsilon: &f64| (0.0..=1.0).contains(epsilon);
                settings.epsilon = arguments.number("a number from 0 to 1", is_chance)?;
            }
            "temperature" if !arguments.is_empty() => {
                let is_positive = |degrees: &f64| degrees.is_finite() && *degrees > 0.0;
                settings.temperature = arguments.number("a number above 0", is_positive)?;
            }
            "auto-reduce" if arguments.optional(Arguments::switch)? == Some(true) => {
                return Err(arguments.unsupported("epsilon and temperature stay as they are set"));
            }
            // These matter only with auto-reduce.
            "reduction-policy" | "reduction-rate" => return Ok(()),
            _ => {}
        }
    }
    arguments.end()
}

pub(super) fn soar(settings: &mut Settings, mut arguments: Arguments<'_>) -> Outcome {
    const WORDS: &str = "max-elaborations max-goal-depth wait-snc tcl init stop version \
        keep-all-top-oprefs max-nil-output-cycles max-dc-time max-memory-usage max-gp stop-phase \
        timers help ?";
    let word = arguments.optional(|arguments| arguments.keyword(WORDS))?;
    match word.filter(|_| !arguments.is_empty()) {
        Some("max-elaborations") => settings.max_elaborations = Some(arguments.count()?),
        Some("max-goal-depth") => settings.max_goal_depth = Some(arguments.count()?),
        Some("wait-snc") => settings.wait_snc = arguments.switch()?,
        Some("max-gp") => settings.max_gp = arguments.number("a whole number", |_| true)?,
        Some("max-dc-time") if arguments.texts() != ["0"] => {
            return Err(arguments.ignored("give the scenario a `worst_cycles` budget"));
        }
        Some("tcl") if arguments.switch()? => {
            return Err(arguments.unsupported("expand the Tcl code into plain rules"));
        }
        _ => return Ok(()),
    }
    arguments.end()
}
