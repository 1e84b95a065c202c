//! Turns intrinsics into the generic operations that they equal, which later stages can fold.

use tablewright_ir::{Attr, Function, Operation};

use super::Context;

#[derive(Default)]
pub(crate) struct IntrinsicFolding;

impl IntrinsicFolding {
    pub fn run(&self, function: &mut Function, context: &Context<'_>) {
        let (model, attributes) = (context.model.intrinsics(), &context.callable.attributes);
        for operation in function.operations_mut() {
            if let Operation { attr: Attr::Node(node, _), ty, .. } = *operation
                && let Some(op) = model.generic_equivalent(node, attributes)
            {
                // The call's fast-math flags would let the operation be less exact than the intrinsic.
                *operation = Operation::new(op, ty);
            }
        }
    }
}
