//! The passes that make up a solve, and their order.

use crate::base::tuning::RESTITUTION_PASSES;

/// Joint and contact passes run one colour after another.
#[derive(Clone, Copy, Debug)]
pub(super) enum SolverPass {
    Bodies(BodyPass),
    Forces(ForcePass),
    Joints(JointPass),
    Contacts(ContactPass),
    Clusters(DirectPass),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ForcePass {
    Prepare,
    Solve,
    Relax,
    Store,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum DirectPass {
    Prepare,
    /// These two have the number of sub-steps done.
    Solve(u32),
    Relax(u32),
    Store,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum BodyPass {
    Load,
    IntegrateVelocities,
    /// With the number of sub-steps that are complete after it.
    IntegratePositions(u32),
    Store,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum JointPass {
    Prepare,
    Solve,
    /// With the number of sub-steps done.
    Relax(u32),
    PrepareRestitution,
    Restitution,
    Store,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum ContactPass {
    Prepare,
    Solve,
    /// With the number of sub-steps done.
    Relax(u32),
    PrepareRestitution,
    Restitution,
    Store,
}

/// Which restitution passes a group needs. Each flag is read only after the pass that sets it.
pub(super) trait RestitutionFlags {
    /// Whether any contact has restitution.
    fn has_restitution(&self) -> bool;
    /// Whether any contact point bounces in this step.
    fn has_bounced(&self) -> bool;
}

/// The passes of a solve. The iterator is lazy, so that it can skip restitution by flags that earlier passes set.
/// Contacts come after joints, so that a joint stretches rather than drag a body through a wall. Clusters come last,
/// so that their rows hold exactly.
pub(super) fn sequence(substeps: u32, flags: &impl RestitutionFlags) -> impl Iterator<Item = SolverPass> {
    use SolverPass::{Bodies, Clusters, Contacts, Forces, Joints};
    let substep = |done: u32| {
        // `Load` integrates the velocities for the first sub-step.
        let start = if done > 1 { Some(Bodies(BodyPass::IntegrateVelocities)) } else { None };
        start.into_iter().chain([
            Forces(ForcePass::Solve),
            Joints(JointPass::Solve),
            Contacts(ContactPass::Solve),
            Clusters(DirectPass::Solve(done - 1)),
            Bodies(BodyPass::IntegratePositions(done)),
            Forces(ForcePass::Relax),
            Joints(JointPass::Relax(done)),
            Contacts(ContactPass::Relax(done)),
            Clusters(DirectPass::Relax(done)),
        ])
    };
    let restitution = (0..RESTITUTION_PASSES)
        .flat_map(|_| [Contacts(ContactPass::Restitution), Joints(JointPass::Restitution)]);
    [
        Bodies(BodyPass::Load),
        Forces(ForcePass::Prepare),
        Joints(JointPass::Prepare),
        Contacts(ContactPass::Prepare),
        Clusters(DirectPass::Prepare),
    ]
    .into_iter()
    .chain((1..=substeps).flat_map(substep))
    .chain([Contacts(ContactPass::PrepareRestitution)].into_iter().filter(|_| flags.has_restitution()))
    .chain(
        [Joints(JointPass::PrepareRestitution)]
            .into_iter()
            .chain(restitution)
            .filter(|_| flags.has_bounced()),
    )
    .chain([
        Forces(ForcePass::Store),
        Joints(JointPass::Store),
        Contacts(ContactPass::Store),
        Clusters(DirectPass::Store),
        Bodies(BodyPass::Store),
    ])
}
