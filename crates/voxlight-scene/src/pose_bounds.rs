//! Bounds on a posed mesh that take no look at its vertices.
//!
//! A skinned vertex is a convex combination of where each of its joints would put it. So it lies in
//! the box around the joints' own boxes, each taken over the vertices that the joint influences.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use crate::{Bounds, Mesh, Pose, PoseError};

/// The share of a coordinate by which a GPU's rounding may move a vertex out of its box.
const ROUNDING: f32 = 16.0 * f32::EPSILON;

#[derive(Clone, Copy, Debug, Default)]
struct CentredBox {
    centre: Vec3A,
    half_size: Vec3A,
}

impl CentredBox {
    fn new(bounds: Bounds) -> Option<Self> {
        let (centre, half_size) = (bounds.centre().as_vec3a(), (bounds.size() / 2.0).as_vec3a());
        (!bounds.is_empty()).then_some(Self { centre, half_size })
    }

    /// The Minkowski sum.
    fn plus(self, other: Self) -> Self {
        Self { centre: self.centre + other.centre, half_size: self.half_size + other.half_size }
    }

    /// Arvo 1990, "Transforming Axis-Aligned Bounding Boxes".
    fn transformed(self, linear: Mat3A, translation: Vec3A) -> Self {
        let centre = linear * self.centre + translation;
        Self { centre, half_size: linear.abs() * self.half_size }
    }

    /// The farthest that it reaches from the origin along each axis.
    fn reach(self) -> Vec3A {
        self.centre.abs() + self.half_size
    }
}

/// A box for each joint and morph target of a mesh, from which those of its poses follow.
#[derive(Clone, Debug)]
pub struct PoseBounds {
    /// The joints that influence a finite vertex.
    joints: Vec<(usize, CentredBox)>,
    /// Around each target's position deltas.
    targets: Vec<CentredBox>,
    joint_count: usize,
    main_joint: usize,
}

impl PoseBounds {
    /// Looks at each vertex once.
    pub fn new(mesh: &Mesh) -> Self {
        let mut joints = vec![(Bounds::EMPTY, 0.0)];
        for (vertex, position) in mesh.positions.iter().enumerate() {
            let influences = mesh.influences_on(vertex);
            let fallback = influences.clone().next().is_none().then_some((0, 1.0));
            for (joint, weight) in influences.chain(fallback) {
                joints.resize(joints.len().max(usize::from(joint) + 1), (Bounds::EMPTY, 0.0));
                let (bounds, total) = &mut joints[usize::from(joint)];
                *bounds = bounds.union(Bounds::around([position.as_dvec3()]));
                *total += weight;
            }
        }
        let around = |deltas: &[Vec3]| Bounds::around(deltas.iter().map(|delta| delta.as_dvec3()));
        let heaviest =
            (0..joints.len()).max_by(|&a, &b| f32::total_cmp(&joints[a].1, &joints[b].1));
        Self {
            joints: (joints.iter().enumerate())
                .filter_map(|(joint, &(bounds, _))| Some((joint, CentredBox::new(bounds)?)))
                .collect(),
            targets: (mesh.morph_targets.iter())
                .map(|target| CentredBox::new(around(&target.positions)).unwrap_or_default())
                .collect(),
            joint_count: joints.len(),
            main_joint: heaviest.unwrap_or(0),
        }
    }

    /// One more than the highest joint that a vertex follows.
    pub fn joint_count(&self) -> usize {
        self.joint_count
    }

    /// The matrix of the joint with most weight, which tells the scale of the pose.
    pub fn main_joint<'a>(&self, pose: &'a Pose) -> &'a Affine3A {
        pose.joint(self.main_joint)
    }

    /// Whether `pose` suits the mesh.
    pub fn check(&self, pose: &Pose) -> Result<(), PoseError> {
        let (needed, given) = (self.joint_count, pose.joints.len());
        if (1..needed).contains(&given) {
            return Err(PoseError::TooFewJoints { needed, given });
        }
        // A sum is finite only if all its terms are.
        let columns = |m: &Affine3A| (m.x_axis + m.y_axis) + (m.z_axis + m.translation);
        let joints: Vec3A = pose.joints.iter().take(needed).map(columns).sum();
        let weights: f32 = pose.morph_weights.iter().take(self.targets.len()).sum();
        if (joints + weights).is_finite() { Ok(()) } else { Err(PoseError::NotFinite) }
    }

    /// A box around the mesh in `pose`.
    pub fn bounds(&self, pose: &Pose) -> Bounds {
        let morph = self.morph_box(|target| pose.morph_weight(target));
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        for &(joint, rest) in &self.joints {
            let matrix = pose.joint(joint);
            let posed = rest.plus(morph).transformed(matrix.matrix3, matrix.translation);
            min = min.min(posed.centre - posed.half_size);
            max = max.max(posed.centre + posed.half_size);
        }
        let margin = ROUNDING * min.abs().max(max.abs()).max_element();
        if !margin.is_finite() {
            return Bounds::EMPTY;
        }
        Bounds { min: (min - margin).as_dvec3(), max: (max + margin).as_dvec3() }
    }

    /// No vertex moves farther than this along each axis between two poses.
    pub fn travel(&self, before: &Pose, after: &Pose) -> Vec3 {
        let morph = self.morph_box(|target| after.morph_weight(target));
        let morph_travel = self
            .morph_box(|target| after.morph_weight(target) - before.morph_weight(target))
            .reach();
        let is_morphing = morph_travel != Vec3A::ZERO;
        let of_joint = |&(joint, rest): &(usize, CentredBox)| {
            let (old, new) = (before.joint(joint), after.joint(joint));
            let (linear, translation) =
                (new.matrix3 - old.matrix3, new.translation - old.translation);
            let travel = rest.plus(morph).transformed(linear, translation).reach();
            if is_morphing { travel + old.matrix3.abs() * morph_travel } else { travel }
        };
        self.joints.iter().map(of_joint).fold(Vec3A::ZERO, Vec3A::max).into()
    }

    /// Around all that the targets can add to a position.
    fn morph_box(&self, weight_of: impl Fn(usize) -> f32) -> CentredBox {
        let weighted = self.targets.iter().enumerate().map(|(target, deltas)| {
            let weight = weight_of(target);
            CentredBox {
                centre: deltas.centre * weight,
                half_size: deltas.half_size * weight.abs(),
            }
        });
        weighted.fold(CentredBox::default(), CentredBox::plus)
    }
}
