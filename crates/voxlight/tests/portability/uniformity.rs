//! Checks that all of a workgroup's threads reach each barrier together.
//!
//! naga 29 records that a barrier needs this but never enforces it, and Direct3D's compiler
//! refuses a kernel without it. This follows WGSL's uniformity analysis, and is stricter in one
//! way: a variable that varies anywhere in a function varies everywhere in it.

use std::collections::{BTreeSet, HashMap};

use naga::{
    AddressSpace, Block, BuiltIn, Expression, Function, GlobalVariable, Handle, ImageClass,
    LocalVariable, Module, Statement, StorageAccess, TypeInner,
};

use crate::rules::{built_ins, name};

/// Something that may differ between the threads of a workgroup.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Value(Handle<Expression>),
    Local(Handle<LocalVariable>),
    Global(Handle<GlobalVariable>),
    /// An argument, or what it points to.
    Argument(usize),
    Result,
}

/// The ways in which some threads, but not all, may have left a block.
#[derive(Clone, Copy, Default, PartialEq)]
struct Exits {
    returned: bool,
    broke: bool,
    continued: bool,
}

impl Exits {
    fn or(self, other: Self) -> Self {
        Self {
            returned: self.returned | other.returned,
            broke: self.broke | other.broke,
            continued: self.continued | other.continued,
        }
    }

    fn any(self) -> bool {
        self != Self::default()
    }
}

/// A function, which of its arguments vary, whether flow is divergent, and how many globals vary.
type Call = (Handle<Function>, Vec<bool>, bool, usize);

struct Analysis<'a> {
    module: &'a Module,
    varying_globals: BTreeSet<Handle<GlobalVariable>>,
    finished_calls: HashMap<Call, BTreeSet<Place>>,
}

/// One call of one function.
struct Visit<'a, 'b> {
    analysis: &'b mut Analysis<'a>,
    function: &'a Function,
    varying: BTreeSet<Place>,
}

pub fn check(module: &Module) -> Result<(), String> {
    let others_write =
        |variable: &GlobalVariable| match (variable.space, &module.types[variable.ty].inner) {
            (AddressSpace::Storage { access }, _) => access.contains(StorageAccess::STORE),
            (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => true,
            (space, _) => space == AddressSpace::WorkGroup,
        };
    let shared = module.global_variables.iter().filter(|(_, variable)| others_write(variable));
    let varying_globals = shared.map(|(handle, _)| handle).collect();
    let entry = &module.entry_points[0].function;
    let uniform = [BuiltIn::WorkGroupId, BuiltIn::NumSubgroups, BuiltIn::SubgroupSize];
    let varies = |argument| built_ins(module, argument).iter().any(|id| !uniform.contains(id));
    let arguments: Vec<_> = entry.arguments.iter().map(varies).collect();
    let mut analysis = Analysis { module, varying_globals, finished_calls: HashMap::new() };
    analysis.visit(entry, &arguments, false).map(drop)
}

impl<'a> Analysis<'a> {
    /// Walks `function` until nothing more is found to vary, and returns what does.
    fn visit(
        &mut self,
        function: &'a Function,
        arguments: &[bool],
        divergent: bool,
    ) -> Result<BTreeSet<Place>, String> {
        let varying = (0..arguments.len()).filter(|&i| arguments[i]).map(Place::Argument).collect();
        let mut visit = Visit { analysis: self, function, varying };
        loop {
            let before = (visit.varying.len(), visit.analysis.varying_globals.len());
            visit.block(&function.body, divergent)?;
            if before == (visit.varying.len(), visit.analysis.varying_globals.len()) {
                return Ok(visit.varying);
            }
        }
    }

    fn call(
        &mut self,
        function: Handle<Function>,
        arguments: Vec<bool>,
        divergent: bool,
    ) -> Result<BTreeSet<Place>, String> {
        let call = (function, arguments, divergent, self.varying_globals.len());
        if let Some(varying) = self.finished_calls.get(&call) {
            return Ok(varying.clone());
        }
        let varying = self.visit(&self.module.functions[function], &call.1, divergent)?;
        self.finished_calls.insert(call, varying.clone());
        Ok(varying)
    }
}

impl Visit<'_, '_> {
    /// The variable that a pointer leads into, or else the value itself.
    fn place(&self, expression: Handle<Expression>) -> Place {
        match self.function.expressions[expression] {
            Expression::LocalVariable(local) => Place::Local(local),
            Expression::GlobalVariable(global) => Place::Global(global),
            Expression::FunctionArgument(index) => Place::Argument(index as usize),
            _ => Place::Value(expression),
        }
    }

    fn varies(&self, expression: Handle<Expression>) -> bool {
        match self.place(expression) {
            Place::Global(global) => self.analysis.varying_globals.contains(&global),
            place => self.varying.contains(&place),
        }
    }

    fn mark(&mut self, place: Place, varies: bool) {
        match place {
            _ if !varies => false,
            Place::Global(global) => self.analysis.varying_globals.insert(global),
            place => self.varying.insert(place),
        };
    }

    fn store(&mut self, mut pointer: Handle<Expression>, varies: bool) {
        let varies = varies || self.varies(pointer);
        while let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } =
            self.function.expressions[pointer]
        {
            pointer = base;
        }
        self.mark(self.place(pointer), varies);
    }

    fn block(&mut self, block: &Block, divergent: bool) -> Result<Exits, String> {
        block.iter().try_fold(Exits::default(), |exits, statement| {
            Ok(exits.or(self.statement(statement, divergent || exits.any())?))
        })
    }

    fn statement(&mut self, statement: &Statement, divergent: bool) -> Result<Exits, String> {
        let none = Exits::default();
        match *statement {
            Statement::ControlBarrier(_)
            | Statement::MemoryBarrier(_)
            | Statement::WorkGroupUniformLoad { .. }
                if divergent =>
            {
                return Err(format!(
                    "only some threads may reach a barrier in {}",
                    name(self.function)
                ));
            }
            Statement::Emit(ref range) => {
                for value in range.clone() {
                    let varies = operands(&self.function.expressions[value])
                        .into_iter()
                        .any(|e| self.varies(e));
                    self.mark(Place::Value(value), varies);
                }
            }
            Statement::Store { pointer, value } => {
                self.store(pointer, divergent || self.varies(value))
            }
            Statement::Atomic { result: Some(result), .. }
            | Statement::SubgroupBallot { result, .. }
            | Statement::SubgroupGather { result, .. }
            | Statement::SubgroupCollectiveOperation { result, .. } => {
                self.mark(Place::Value(result), true)
            }
            Statement::Call { function, ref arguments, result } => {
                let given = arguments.iter().map(|&argument| self.varies(argument)).collect();
                let varying = self.analysis.call(function, given, divergent)?;
                let module = self.analysis.module;
                for (index, parameter) in module.functions[function].arguments.iter().enumerate() {
                    if module.types[parameter.ty].inner.pointer_space().is_some() {
                        self.store(arguments[index], varying.contains(&Place::Argument(index)));
                    }
                }
                result.into_iter().for_each(|result| {
                    self.mark(Place::Value(result), varying.contains(&Place::Result))
                });
            }
            Statement::Block(ref block) => return self.block(block, divergent),
            Statement::If { condition, ref accept, ref reject } => {
                let divergent = divergent || self.varies(condition);
                return Ok(self.block(accept, divergent)?.or(self.block(reject, divergent)?));
            }
            Statement::Switch { selector, ref cases } => {
                let divergent = divergent || self.varies(selector);
                let exits = cases.iter().try_fold(none, |exits, case| {
                    self.block(&case.body, divergent).map(|more| exits.or(more))
                })?;
                return Ok(Exits { broke: false, ..exits });
            }
            Statement::Loop { ref body, ref continuing, break_if } => {
                let mut round = |divergent| {
                    let exits = self.block(body, divergent)?.or(self.block(continuing, divergent)?);
                    Ok::<_, String>(
                        exits.or(Exits { broke: break_if.is_some_and(|e| self.varies(e)), ..none }),
                    )
                };
                // Threads that part in one round are apart in the next, and meet again after the loop.
                let mut exits = round(divergent)?;
                if exits.any() && !divergent {
                    exits = round(true)?;
                }
                return Ok(Exits { returned: exits.returned, ..none });
            }
            Statement::Return { value } => {
                self.mark(
                    Place::Result,
                    divergent || value.is_some_and(|value| self.varies(value)),
                );
                return Ok(Exits { returned: divergent, ..none });
            }
            Statement::Break => return Ok(Exits { broke: divergent, ..none }),
            Statement::Continue => return Ok(Exits { continued: divergent, ..none }),
            _ => {}
        }
        Ok(none)
    }
}

/// What a computed value depends on. The sizes of arrays and textures depend on nothing.
fn operands(expression: &Expression) -> Vec<Handle<Expression>> {
    use Expression as E;
    match *expression {
        E::Compose { ref components, .. } => components.clone(),
        E::AccessIndex { base: a, .. }
        | E::Splat { value: a, .. }
        | E::Swizzle { vector: a, .. }
        | E::Load { pointer: a }
        | E::Unary { expr: a, .. }
        | E::Relational { argument: a, .. }
        | E::As { expr: a, .. } => vec![a],
        E::Access { base: a, index: b } | E::Binary { left: a, right: b, .. } => vec![a, b],
        E::Select { condition, accept, reject } => vec![condition, accept, reject],
        E::Math { arg, arg1, arg2, arg3, .. } => {
            [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect()
        }
        E::ImageLoad { image, coordinate, array_index, sample, level } => {
            [Some(image), Some(coordinate), array_index, sample, level]
                .into_iter()
                .flatten()
                .collect()
        }
        E::ImageSample { coordinate, array_index, level, .. } => {
            let level = match level {
                naga::SampleLevel::Exact(level) => vec![level],
                naga::SampleLevel::Gradient { x, y } => vec![x, y],
                _ => Vec::new(),
            };
            [coordinate].into_iter().chain(array_index).chain(level).collect()
        }
        E::ImageQuery { query: naga::ImageQuery::Size { level }, .. } => {
            level.into_iter().collect()
        }
        E::ImageQuery { .. } | E::ArrayLength(_) => Vec::new(),
        ref other => panic!("the uniformity analysis does not know {other:?}"),
    }
}
