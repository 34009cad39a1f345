/** A refusal by policy, as against something that was allowed and then went wrong. */
export class Denial extends Error {}
