//! FXC cannot assign to a vector's component whose index is known only at run time (error X3500).
//! wgpu compiles with it on Direct3D 12, unless the program ships DXC.

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{
    AddressSpace, Arena, BinaryOperator, Block, Expression, Handle, Literal, Module, Range,
    ScalarKind, Span, Statement, Type, TypeInner, UniqueArena,
};

/// Replaces each store to a vector's component by a variable index, which FXC refuses, with one for
/// every component under a test of the index.
pub fn use_constant_indices(module: &mut Module, info: &ModuleInfo) {
    let functions = module.functions.iter_mut().map(|(handle, function)| (function, &info[handle]));
    let entries = module.entry_points.iter_mut().enumerate();
    let entries = entries.map(|(index, entry)| (&mut entry.function, info.get_entry_point(index)));
    for (function, info) in functions.chain(entries) {
        let expressions = &mut function.expressions;
        Rewriter { types: &module.types, info, expressions }.rewrite(&mut function.body);
    }
}

struct Rewriter<'a> {
    types: &'a UniqueArena<Type>,
    info: &'a FunctionInfo,
    expressions: &'a mut Arena<Expression>,
}

impl Rewriter<'_> {
    fn rewrite(&mut self, block: &mut Block) {
        for statement in block.iter_mut() {
            match statement {
                Statement::Block(inner) => self.rewrite(inner),
                Statement::If { accept: first, reject: second, .. }
                | Statement::Loop { body: first, continuing: second, .. } => {
                    self.rewrite(first);
                    self.rewrite(second);
                }
                Statement::Switch { cases, .. } => {
                    cases.iter_mut().for_each(|case| self.rewrite(&mut case.body));
                }
                &mut Statement::Store { pointer, value } => {
                    if let Some(stores) = self.stores(pointer, value) {
                        *statement = Statement::Block(stores);
                    }
                }
                _ => {}
            }
        }
    }

    fn stores(&mut self, pointer: Handle<Expression>, value: Handle<Expression>) -> Option<Block> {
        let Expression::Access { base, index } = self.expressions[pointer] else { return None };
        let (size, space) = match *self.info[base].ty.inner_with(self.types) {
            TypeInner::ValuePointer { size, space, .. } => (size?, space),
            TypeInner::Pointer { base, space } => {
                (self.types[base].inner.vector_size_and_scalar()?.0?, space)
            }
            _ => return None,
        };
        if matches!(space, AddressSpace::Storage { .. }) {
            return None;
        }
        let kind = self.info[index].ty.inner_with(self.types).scalar_kind()?;
        let mut append = |expression| self.expressions.append(expression, Span::UNDEFINED);
        let stores = (0..size as u32).flat_map(|component| {
            let right = append(Expression::Literal(match kind {
                ScalarKind::Sint => Literal::I32(component as i32),
                _ => Literal::U32(component),
            }));
            let condition =
                append(Expression::Binary { op: BinaryOperator::Equal, left: index, right });
            let pointer = append(Expression::AccessIndex { base, index: component });
            let accept = Block::from_vec(vec![Statement::Store { pointer, value }]);
            [
                Statement::Emit(Range::new_from_bounds(condition, pointer)),
                Statement::If { condition, accept, reject: Block::new() },
            ]
        });
        Some(Block::from_vec(stores.collect()))
    }
}
