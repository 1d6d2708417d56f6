//! Rule coverage as an LCOV tracefile, in which a rule is a function and the line of its name.

use std::collections::BTreeMap;

use soarlet_model::text::printable;

use crate::results::Results;

/// How often each rule of each agent fired on the host, over all scenarios.
pub fn lcov(results: &Results) -> String {
    let mut text = "TN:soarlet\n".to_owned();
    for (file, rules) in results.coverage().0 {
        text += &format!("SF:{}\n", printable(file));
        let mut lines = BTreeMap::new();
        for (&(line, name), &count) in &rules {
            // The format has no way to quote a comma.
            let name = printable(name).replace(',', ";");
            text += &format!("FN:{line},{name}\nFNDA:{count},{name}\n");
            let least = lines.entry(line).or_insert(count);
            *least = count.min(*least);
        }
        let fired = rules.values().filter(|&&it| it > 0).count();
        text += &format!("FNF:{}\nFNH:{fired}\n", rules.len());
        text.extend(
            lines
                .iter()
                .map(|(line, count)| format!("DA:{line},{count}\n")),
        );
        let hit = lines.values().filter(|&&it| it > 0).count();
        text += &format!("LF:{}\nLH:{hit}\nend_of_record\n", lines.len());
    }
    text
}
