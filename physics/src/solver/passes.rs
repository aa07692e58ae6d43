//! The passes that make up a solve, and their order.

use crate::tuning::BOUNCE_ROUNDS;

#[derive(Clone, Copy, Debug)]
pub(super) enum Pass {
    Bodies(BodyPass),
    /// Run one colour after another.
    Contacts(ContactPass),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum BodyPass {
    Load,
    Accelerate,
    Advance,
    Store,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ContactPass {
    Prepare,
    Solve,
    /// With the number of sub-steps done.
    Relax(u32),
    AimBounce,
    Bounce,
    Store,
}

/// What a group has found out about itself. Each is asked only after the pass that settles it.
pub(super) trait Findings {
    /// Whether any contact has restitution.
    fn is_elastic(&self) -> bool;
    fn has_bounced(&self) -> bool;
}

/// A whole solve. It is lazy, so that it can leave out the passes that a group turns out not to need.
pub(super) fn sequence(substeps: u32, findings: &impl Findings) -> impl Iterator<Item = Pass> {
    use Pass::{Bodies, Contacts};
    let substep = |done: u32| {
        let start = if done == 1 { Contacts(ContactPass::Prepare) } else { Bodies(BodyPass::Accelerate) };
        [start, Contacts(ContactPass::Solve), Bodies(BodyPass::Advance), Contacts(ContactPass::Relax(done))]
    };
    [Bodies(BodyPass::Load)]
        .into_iter()
        .chain((1..=substeps).flat_map(substep))
        .chain([Contacts(ContactPass::AimBounce)].into_iter().filter(|_| findings.is_elastic()))
        .chain((0..BOUNCE_ROUNDS).map(|_| Contacts(ContactPass::Bounce)).filter(|_| findings.has_bounced()))
        .chain([Contacts(ContactPass::Store), Bodies(BodyPass::Store)])
}
