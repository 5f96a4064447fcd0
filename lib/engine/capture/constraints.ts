export { constraintId, mergeConstraints } from "./constraint-set";
export { findLifts } from "./find-lifts";
export { readConstraint } from "./read-constraint";
