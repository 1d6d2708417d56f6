//! `[world.expect]`: bounds on the scenario's own robot, and a table of them for any body by its name.

use std::ops::RangeInclusive;

use soarlet_world::{Figure, World};

use super::super::document::{Fields, Item};
use super::super::trial::{Bound, Quantity};
use super::Reader;
use crate::Error;

const ANY: RangeInclusive<f64> = -1e9..=1e9;
const RANGE_HELP: &str = "write `{ min = 1 }`, `{ max = 5 }` or both";

/// What can be expected of a body.
pub(super) fn keys() -> Vec<&'static str> {
    Figure::ALL
        .iter()
        .map(|it| it.as_str())
        .chain(["ends"])
        .collect()
}

impl Reader<'_> {
    pub(super) fn bounds(&self, item: &Item, world: &World) -> Result<Vec<Bound>, Error> {
        let names = Vec::from_iter((0..world.bodies()).map(|body| world.name(body)));
        let fields = self.0.fields(item, &[keys(), names.clone()].concat())?;
        let mut bounds = self.bounds_of(&fields, world, 0)?;
        for (body, name) in names.into_iter().enumerate() {
            let own = fields.optional(name, |item| {
                match self.bounds_of(&self.0.fields(item, &keys())?, world, body)? {
                    none if none.is_empty() => {
                        Err(self.0.error(item.span(), "this expects nothing"))
                    }
                    some => Ok(some),
                }
            })?;
            bounds.extend(own.into_iter().flatten());
        }
        Ok(bounds)
    }

    fn bounds_of(&self, fields: &Fields, world: &World, body: usize) -> Result<Vec<Bound>, Error> {
        let mut bounds = Vec::new();
        for &figure in Figure::ALL {
            bounds.extend(fields.optional(figure.as_str(), |item| {
                if let Some(lacking) = figure.lacking(world, body) {
                    let problem = format!("`{}` needs {lacking}", figure.as_str());
                    return Err(self.0.error(item.span(), problem));
                }
                let is_signed = matches!(
                    figure,
                    Figure::X | Figure::Y | Figure::Heading | Figure::Display
                );
                let range = self.range(item, if is_signed { ANY } else { 0.0..=*ANY.end() })?;
                Ok(Bound {
                    body,
                    quantity: Quantity::Figure(figure),
                    range,
                    line: self.0.line(&item.span()),
                })
            })?);
        }
        bounds.extend(fields.optional("ends", |item| {
            let fields = self.0.fields(item, &["from", "min", "max", "by"])?;
            let quantity = Quantity::Ends {
                from: self.point(fields.required("from")?)?,
                by: fields.optional("by", |it| self.number(it, 0.0..=600.0))?,
            };
            let range = self.min_and_max(item, &fields, 0.0..=*ANY.end())?;
            Ok(Bound {
                body,
                quantity,
                range,
                line: self.0.line(&item.span()),
            })
        })?);
        Ok(bounds)
    }

    fn range(
        &self,
        item: &Item,
        within: RangeInclusive<f64>,
    ) -> Result<RangeInclusive<f64>, Error> {
        if item.get_ref().is_table() {
            return self.min_and_max(item, &self.0.fields(item, &["min", "max"])?, within);
        }
        let exactly = self
            .number(item, within)
            .map_err(|error| error.help(RANGE_HELP))?;
        Ok(exactly..=exactly)
    }

    fn min_and_max(
        &self,
        item: &Item,
        fields: &Fields,
        within: RangeInclusive<f64>,
    ) -> Result<RangeInclusive<f64>, Error> {
        let min = self.number_or(fields, "min", within.clone(), f64::NEG_INFINITY)?;
        let max = self.number_or(fields, "max", within, f64::INFINITY)?;
        if min.is_infinite() && max.is_infinite() {
            Err(self
                .0
                .error(item.span(), "this expects nothing")
                .help(RANGE_HELP))
        } else if min > max {
            Err(self.0.error(item.span(), "`min` is more than `max`"))
        } else {
            Ok(min..=max)
        }
    }
}
