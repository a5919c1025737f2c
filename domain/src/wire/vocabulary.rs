//! The schemas of what the kernel and each ruleset put on the wire, for building the contract.

use utoipa::ToSchema;
use utoipa::openapi::{RefOr, Schema};

use crate::game::{self, Ruleset};
use crate::{campaign, hex, rulesets, table};

/// The shapes that the kernel, or one ruleset, adds to the contract.
pub struct Vocabulary {
    /// Whose they are; `None` for the kernel.
    pub ruleset: Option<&'static str>,
    /// Each is one alternative of the union that it names, such as `Command` or `View`, with the ruleset
    /// whose games use it.
    pub alternatives: Vec<(&'static str, Option<&'static str>, RefOr<Schema>)>,
    /// The schemas that those refer to. Two rulesets may use one name for different things.
    pub components: Vec<(String, RefOr<Schema>)>,
}

impl Vocabulary {
    /// The kernel's vocabulary, and then each ruleset's.
    pub fn all() -> Vec<Self> {
        let kernel = Self { ruleset: None, alternatives: Vec::new(), components: Vec::new() }
            .with::<game::GameCommand>("Command")
            .with::<game::GameEvent>("Event")
            .sharing::<super::View>()
            .sharing::<game::Side>()
            .sharing::<game::UnitId>()
            .sharing::<game::Modifier>()
            .sharing::<game::Odds>()
            .sharing::<game::Score>()
            .sharing::<super::Condition>()
            .sharing::<super::Extras>()
            .sharing::<super::Design>()
            .sharing::<super::Setup>()
            .sharing::<super::SetupDraft>()
            .sharing::<campaign::Rank>()
            .sharing::<hex::Hex>()
            .sharing::<hex::Direction>();
        let each = rulesets::ALL
            .iter()
            .map(|rulebook| table::with_aids(campaign::with_forces(rulebook.vocabulary())));
        std::iter::once(kernel).chain(each).collect()
    }

    pub(crate) fn of<R: Ruleset>() -> Self {
        Self { ruleset: Some(R::ID), alternatives: Vec::new(), components: Vec::new() }
            .with::<R::Order>("Command")
            .with::<R::Event>("Event")
            .with::<R::Secret>("Secret")
            .with::<R::Options>("Options")
            .with::<R::Draft>("SetupDraft")
            .with::<R::Setup>("Setup")
            .with::<R::View>("View")
            .with::<R::Design>("Design")
            .with::<R::OddsQuery>("OddsQuery")
    }

    pub(crate) fn with<T: ToSchema>(self, union: &'static str) -> Self {
        let user = self.ruleset;
        self.lending::<T>(union, user)
    }

    pub(crate) fn lending<T: ToSchema>(mut self, union: &'static str, user: Option<&'static str>) -> Self {
        if T::name() != super::Absent::name() {
            self.alternatives.push((union, user, T::schema()));
            T::schemas(&mut self.components);
        }
        self
    }

    fn sharing<T: ToSchema>(mut self) -> Self {
        self.components.push((T::name().into(), T::schema()));
        T::schemas(&mut self.components);
        self
    }
}
