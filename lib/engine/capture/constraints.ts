export { constraintId, mergeConstraints } from "./constraint-set";
export { findLifted } from "./find-lifted";
export { readConstraint } from "./read-constraint";
