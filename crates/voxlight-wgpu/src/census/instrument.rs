//! Rewrites a kernel to add to a counter before each access to memory, and each call of some functions.

use naga::valid::FunctionInfo;
use naga::{
    AddressSpace, Arena, AtomicFunction, Block, Expression, Function, GlobalVariable, Handle,
    Literal, Module, Scalar, Span, Statement, StorageAccess, Type, TypeInner,
};

use super::Functions;
use crate::{Reflection, Slot};

/// The name of the buffer that it gains.
pub(super) const COUNTERS: &str = "census";

/// Reads and writes are by slot: in words for a buffer, and in texels for a texture.
#[derive(Clone, Copy)]
pub(super) enum Counter {
    Threads,
    Call(usize),
    Read(usize),
    Written(usize),
}

impl Counter {
    pub fn index(self, functions: Functions) -> u32 {
        (match self {
            Self::Threads => 0,
            Self::Call(function) => 1 + function,
            Self::Read(slot) => 1 + functions.len() + 2 * slot,
            Self::Written(slot) => 2 + functions.len() + 2 * slot,
        }) as u32
    }
}

pub(crate) fn instrument(
    Reflection { module, info, slots }: &mut Reflection,
    functions: Functions,
) {
    let original = module.clone();
    let binding = slots.iter().map(|slot| slot.binding + 1).max().unwrap_or(0);
    let counters = declare_counters(module, binding);
    let kernel = Kernel { module: &original, slots, functions, counters };
    for ((handle, source), (_, target)) in
        original.functions.iter().zip(module.functions.iter_mut())
    {
        let scope = Scope { function: source, handle: Some(handle), info: &info[handle] };
        target.body = kernel.counted(&scope, &source.body, &mut target.expressions);
    }
    let (source, target) =
        (&original.entry_points[0].function, &mut module.entry_points[0].function);
    let scope = Scope { function: source, handle: None, info: info.get_entry_point(0) };
    target.body = kernel.addition(Counter::Threads, 1, &mut target.expressions);
    target.body.extend_block(kernel.counted(&scope, &source.body, &mut target.expressions));
    let ty = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Storage { read_only: false },
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    slots.push(Slot { name: COUNTERS.into(), binding, ty });
}

fn declare_counters(module: &mut Module, binding: u32) -> Handle<GlobalVariable> {
    let mut declare = |inner| module.types.insert(Type { name: None, inner }, Span::UNDEFINED);
    let base = declare(TypeInner::Atomic(Scalar::U32));
    let variable = GlobalVariable {
        name: Some(COUNTERS.into()),
        space: AddressSpace::Storage { access: StorageAccess::LOAD | StorageAccess::STORE },
        binding: Some(naga::ResourceBinding { group: 0, binding }),
        ty: declare(TypeInner::Array { base, size: naga::ArraySize::Dynamic, stride: 4 }),
        init: None,
        memory_decorations: naga::MemoryDecorations::empty(),
    };
    module.global_variables.append(variable, Span::UNDEFINED)
}

struct Kernel<'a> {
    module: &'a Module,
    slots: &'a [Slot],
    functions: Functions,
    counters: Handle<GlobalVariable>,
}

/// A function as it was. The entry point has no handle.
struct Scope<'a> {
    function: &'a Function,
    handle: Option<Handle<Function>>,
    info: &'a FunctionInfo,
}

impl Kernel<'_> {
    fn counted(&self, scope: &Scope, block: &Block, arena: &mut Arena<Expression>) -> Block {
        let mut counted = Block::new();
        for (statement, &span) in block.span_iter() {
            for (counter, amount) in self.costs(scope, statement) {
                counted.extend_block(self.addition(counter, amount, arena));
            }
            let mut statement = statement.clone();
            for inner in blocks_of(&mut statement) {
                *inner = self.counted(scope, inner, arena);
            }
            counted.push(statement, span);
        }
        counted
    }

    fn addition(&self, counter: Counter, amount: u32, arena: &mut Arena<Expression>) -> Block {
        let mut add = |expression| arena.append(expression, Span::UNDEFINED);
        let base = add(Expression::GlobalVariable(self.counters));
        let value = add(Expression::Literal(Literal::U32(amount)));
        let pointer = add(Expression::AccessIndex { base, index: counter.index(self.functions) });
        Block::from_vec(vec![
            Statement::Emit(naga::Range::new_from_bounds(pointer, pointer)),
            Statement::Atomic { pointer, fun: AtomicFunction::Add, value, result: None },
        ])
    }

    fn costs(&self, scope: &Scope, statement: &Statement) -> Vec<(Counter, u32)> {
        let words = |value: Handle<Expression>| {
            scope.info[value].ty.inner_with(&self.module.types).size(self.module.to_ctx()) / 4
        };
        let access = |counter: fn(usize) -> Counter, place, amount| {
            Some((counter(self.slot_of(scope.function, scope.handle, place)?), amount))
        };
        let load = |value| match scope.function.expressions[value] {
            Expression::Load { pointer } => access(Counter::Read, pointer, words(value)),
            Expression::ImageLoad { image, .. } | Expression::ImageSample { image, .. } => {
                access(Counter::Read, image, 1)
            }
            _ => None,
        };
        let costs = match *statement {
            Statement::Emit(ref values) => values.clone().map(load).collect(),
            Statement::Store { pointer, value } => {
                vec![access(Counter::Written, pointer, words(value))]
            }
            Statement::ImageStore { image, .. } => vec![access(Counter::Written, image, 1)],
            Statement::Atomic { pointer, .. } => {
                vec![access(Counter::Read, pointer, 1), access(Counter::Written, pointer, 1)]
            }
            Statement::Call { function, .. } => {
                let name = self.module.functions[function].name.as_deref();
                let index = self.functions.iter().position(|&wanted| Some(wanted) == name);
                vec![index.map(|index| (Counter::Call(index), 1))]
            }
            _ => Vec::new(),
        };
        costs.into_iter().flatten().collect()
    }

    /// The storage buffer or texture that an expression lies in. An argument is that of the first call.
    fn slot_of(
        &self,
        function: &Function,
        handle: Option<Handle<Function>>,
        place: Handle<Expression>,
    ) -> Option<usize> {
        match function.expressions[place] {
            Expression::Access { base, .. } | Expression::AccessIndex { base, .. } => {
                self.slot_of(function, handle, base)
            }
            Expression::GlobalVariable(variable) => {
                let variable = &self.module.global_variables[variable];
                let binding =
                    variable.binding.filter(|_| variable.space != AddressSpace::Uniform)?;
                self.slots.iter().position(|slot| slot.binding == binding.binding)
            }
            Expression::FunctionArgument(index) => {
                let others = self.module.functions.iter().map(|(handle, it)| (it, Some(handle)));
                let mut callers = others.chain([(&self.module.entry_points[0].function, None)]);
                callers.find_map(|(caller, its_handle)| {
                    let argument = first_argument(&mut caller.body.clone(), handle?, index)?;
                    self.slot_of(caller, its_handle, argument)
                })
            }
            _ => None,
        }
    }
}

fn first_argument(
    block: &mut Block,
    callee: Handle<Function>,
    index: u32,
) -> Option<Handle<Expression>> {
    block.iter_mut().find_map(|statement| match statement {
        Statement::Call { function, arguments, .. } if *function == callee => {
            Some(arguments[index as usize])
        }
        _ => {
            blocks_of(statement).into_iter().find_map(|inner| first_argument(inner, callee, index))
        }
    })
}

fn blocks_of(statement: &mut Statement) -> Vec<&mut Block> {
    match statement {
        Statement::Block(block) => vec![block],
        Statement::If { accept, reject, .. } => vec![accept, reject],
        Statement::Switch { cases, .. } => cases.iter_mut().map(|case| &mut case.body).collect(),
        Statement::Loop { body, continuing, .. } => vec![body, continuing],
        _ => Vec::new(),
    }
}
