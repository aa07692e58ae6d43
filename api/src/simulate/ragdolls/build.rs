//! Making the bodies and joints of a ragdoll.

use b3d_physics::{BodyDef, BodyId, JointDef, World};
use glam::Vec3;

use super::anatomy::{Limb, limbs, placements};
use super::drive::velocities;
use super::freedom::{Cone, Repertoire, poses};
use super::{Member, Ragdoll, Socket};
use crate::assets::Local;
use crate::error::{Fault, Outcome};
use crate::handle::Body;
use crate::scene::{FigureId, NodeId, Placement, Scene};
use crate::simulate::{Form, Part, Simulation};

/// Flesh takes up a spin (1/s), so that a limp ragdoll comes to rest.
const ANGULAR_DAMPING: f32 = 2.0;

/// All that is worked out before anything is changed.
struct Plan {
    limbs: Vec<Limb>,
    /// By limb.
    pieces: Vec<Piece>,
    repertoire: Repertoire,
}

struct Piece {
    node: NodeId,
    part: Part,
    reach: f32,
    cone: Option<Cone>,
}

impl Plan {
    fn new(scene: &mut Scene, figure: FigureId) -> Outcome<Self> {
        // The root's place does not matter, and would cost digits.
        let (rig, mut root) = (scene.rig(figure).clone(), scene.placement(scene.root_of(figure)));
        root.matrix.translation = Vec3::ZERO;
        let (rest, poses) = (placements(&rig, &root, &rig.rest), poses(&rig, scene.pose_of(figure)));
        let node = |bone| scene.bone_at_home(figure, bone);
        let can_move = |bone: usize| {
            rig.bones[bone].is_animated()
                && node(bone).is_some()
                && rest[bone].matrix.matrix3.determinant().is_normal()
        };
        let limbs = limbs(&rig, &rest, &poses, &(0..rest.len()).map(can_move).collect::<Vec<_>>());
        if limbs.is_empty() {
            let reason = "it has no bones that move a mesh, or its scale leaves them no size";
            return Err(Fault::argument("entity", format!("the model cannot be a ragdoll: {reason}")));
        }
        let nodes: Vec<_> = limbs.iter().filter_map(|limb| node(limb.bone)).collect();
        let repertoire = Repertoire::new(&rig, &root, &limbs, &poses);
        let piece = |(index, (limb, node)): (usize, (&Limb, NodeId))| {
            let (Placement { matrix, scale, .. }, capsule) = (rest[limb.bone], limb.capsule);
            Piece {
                node,
                part: capsule.part(&matrix.inverse(), scale.abs().element_sum() / 3.0),
                reach: capsule.center().distance(matrix.translation) + capsule.length() / 2.0,
                cone: limb.parent.map(|parent| repertoire.cone(index, parent, matrix.translation)),
            }
        };
        let pieces = limbs.iter().zip(nodes).enumerate().map(piece).collect();
        Ok(Self { limbs, pieces, repertoire })
    }
}

impl Simulation {
    /// Gives a figure a limp ragdoll in its present pose, in place of any that it has.
    pub fn create_ragdoll(&mut self, scene: &mut Scene, figure: FigureId, mass: f32) -> Outcome {
        self.require_started()?;
        let plan = Plan::new(scene, figure)?;
        self.rehearse(scene, &plan, mass)?;
        let entity = scene[scene.root_of(figure)].handle;
        if self.ragdolls.0.contains_key(&entity) {
            self.free_ragdoll(scene, entity)?;
        }
        let mut members = Vec::new();
        let built = self.add_members(scene, &plan, mass, &mut members);
        let built = built.and_then(|()| self.excuse(scene, figure, &plan, &members));
        let built = built.and_then(|()| self.set_going(scene, figure, &members));
        self.ragdolls.0.insert(entity, Ragdoll { members, strength: 0.0, chase: None });
        built.inspect_err(|_| _ = self.free_ragdoll(scene, entity))
    }

    /// Refuses a plan whose bodies the solver would refuse, before any takes the place of another.
    fn rehearse(&self, scene: &mut Scene, plan: &Plan, mass: f32) -> Outcome {
        let mut world = World::new();
        for (limb, piece) in plan.limbs.iter().zip(&plan.pieces) {
            let placed = scene.placement(piece.node);
            let shape = Part::assemble([&piece.part].into_iter(), placed.scale)?;
            world.add_body(
                BodyDef::dynamic(shape, mass * limb.share).position(placed.position().as_dvec3()),
            )?;
        }
        Ok(())
    }

    fn add_members(
        &mut self,
        scene: &mut Scene,
        plan: &Plan,
        mass: f32,
        members: &mut Vec<Member>,
    ) -> Outcome {
        for (limb, piece) in plan.limbs.iter().zip(&plan.pieces) {
            let form = Form::Compound(vec![piece.part.clone()].into());
            let body = self.create_body(scene, piece.node, form, mass * limb.share)?;
            let linear_damping = self.body(body)?.linear_damping();
            members.push(Member { bone: limb.bone, body, reach: piece.reach, socket: None });
            self.body_mut(body)?.set_damping(linear_damping, ANGULAR_DAMPING)?;
            if let Some((parent, cone)) = limb.parent.zip(piece.cone.as_ref()) {
                let socket = self.hang(scene, body, (parent, members[parent].body), cone)?;
                members.last_mut().into_iter().for_each(|member| member.socket = Some(socket.clone()));
            }
        }
        Ok(())
    }

    /// A cone is centred on how its bodies stand when it is made, so the limb is turned there for the moment.
    fn hang(
        &mut self,
        scene: &mut Scene,
        body: Body,
        (parent, above): (usize, Body),
        cone: &Cone,
    ) -> Outcome<Socket> {
        let (position, rotation) = (self.body(body)?.position(), self.body(body)?.rotation());
        let centred = (self.body(above)?.rotation() * cone.middle).normalize();
        self.body_mut(body)?.set_pose(position, centred)?;
        let joint = self.create_joint(scene, [above, body], |a, b| {
            Ok(JointDef::cone_twist(a, b, position, centred * cone.axis, cone.swing, cone.twist))
        })?;
        self.body_mut(body)?.set_pose(position, rotation)?;
        let above = self.body(above)?;
        let anchor = above.rotation().conjugate() * (position - above.position()).as_vec3();
        Ok(Socket { parent, joint, anchor, middle: cone.middle })
    }

    /// The bodies and characters that carry a figure, nearest first.
    fn carriers(&self, scene: &Scene, figure: FigureId) -> Outcome<Vec<BodyId>> {
        let climb = std::iter::successors(Some(scene.root_of(figure)), |&node| scene.parent(node));
        climb.filter_map(|node| scene[node].actor()).map(|actor| Ok(self.actor(actor)?.id())).collect()
    }

    /// Keeps limbs from colliding with what carries them, and with each other wherever a clip has them overlap.
    fn excuse(&mut self, scene: &Scene, figure: FigureId, plan: &Plan, members: &[Member]) -> Outcome {
        let carriers = self.carriers(scene, figure)?;
        let ids = members.iter().map(|member| Ok(self.link(member.body)?.id)).collect::<Outcome<Vec<_>>>()?;
        for (limb, &id) in ids.iter().enumerate() {
            let is_excused = |&other: &usize| {
                plan.limbs[limb].parent != Some(other) && plan.repertoire.overlap(limb, other)
            };
            for other in (0..limb).filter(is_excused).map(|other| ids[other]).chain(carriers.iter().copied())
            {
                self.world.set_ignored(id, other, true)?;
            }
        }
        Ok(())
    }

    /// Gives each body the velocities that its clip and its carrier gave its bone.
    fn set_going(&mut self, scene: &mut Scene, figure: FigureId, members: &[Member]) -> Outcome {
        let carried = match self.carriers(scene, figure)?.first() {
            Some(&carrier) => self.world.body(carrier)?.velocity(),
            None => Vec3::ZERO,
        };
        let (rig, mut root, seconds) =
            (scene.rig(figure).clone(), scene.placement(scene.root_of(figure)), 1.0 / self.clock.hertz);
        root.matrix.translation = Vec3::ZERO;
        let place = |pose: &[Local]| placements(&rig, &root, pose);
        let (soon, now) = (place(&scene.pose_after(figure, seconds)), place(scene.pose_of(figure)));
        for member in members {
            let center = self.body(member.body)?.local_center_of_mass();
            let [from, to] = [now[member.bone], soon[member.bone]]
                .map(|it| (it.position() + it.rotation * center, it.rotation));
            let ((linear, angular), mut body) = (velocities(from, to, seconds), self.body_mut(member.body)?);
            body.set_velocity(linear + carried)?;
            body.set_angular_velocity(angular)?;
        }
        Ok(())
    }
}
