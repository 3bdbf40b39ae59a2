// A lint rule that keeps the kinds of the built-in steps out of the other packages, so that a user's step is their equal.

/** These mean nothing but a step, wherever they stand. */
const NAMES =
  /^(helmChart|kubectlApply|(existing|kind|sandbox)Cluster|detectDistro|imageBuild|check(ApiGroup|Distro|Permissions|StorageClass|Version))$/;

/** These are also verbs, methods or sources, so they count only beside a `kind`. */
const WORDS = /^(check|configMap|images?|patch|portForward|prerequisite|secret|shell|task|waitFor)$/;

const LOOKUPS = /^(test|exec|includes|has|hasOwn|get)$/;

const message = 'Do not know a built-in step by its kind. Ask for one of its StepTraits.';

/**
 * @typedef {{ type: string, name?: string, value?: unknown, computed?: boolean, parent?: Node, key?: Node,
 *   object?: Node, property?: Node, expression?: Node, left?: Node, right?: Node, test?: Node | null,
 *   discriminant?: Node, callee?: Node, arguments?: Node[], elements?: Node[] }} Node
 */

/** @type {(node: Node | undefined) => Node | undefined} */
const unwrapped = (node) => (node?.type === 'ChainExpression' ? node.expression : node);

/**
 * The name of a variable, or the last name of `a.b.c`.
 * @type {(node: Node | undefined) => string}
 */
const nameOf = (node) => (unwrapped(node)?.property ?? node)?.name ?? '';

/** @type {(node: Node | undefined) => boolean} */
const isKind = (node) => nameOf(node) === 'kind';

/** @type {(node: Node | undefined) => boolean} */
const isKindOfStep = (node) => isKind(node) && nameOf(unwrapped(node)?.object) === 'definition';

/** @type {(node: Node | null | undefined, pattern: RegExp) => boolean} */
const says = (node, pattern) => typeof node?.value === 'string' && pattern.test(node.value);

/** @type {Record<string, (node: Node) => boolean | undefined>} */
const FAULTS = {
  // A step that is defined elsewhere may give itself its name.
  Literal: (node) => says(node, NAMES) && !isKind(node.parent?.key),
  Property: ({ key }) => NAMES.test(key?.name ?? ''),
  BinaryExpression: ({ left, right }) =>
    (isKind(left) && says(right, WORDS)) || (isKind(right) && says(left, WORDS)),
  SwitchCase: ({ test, parent }) => isKind(parent?.discriminant) && says(test, WORDS),
  MemberExpression: ({ computed, property }) => computed && isKindOfStep(property),
  CallExpression: ({ callee, arguments: given = [] }) =>
    LOOKUPS.test(nameOf(callee)) &&
    (given.some(isKindOfStep) ||
      (given.some(isKind) && callee?.object?.elements?.some((one) => says(one, WORDS)))),
};

const rule = {
  /** @param {{ report(problem: { node: object, message: string }): void }} context */
  create: (context) =>
    Object.fromEntries(
      Object.entries(FAULTS).map(([type, isFault]) => [
        type,
        (/** @type {Node} */ node) => isFault(node) && context.report({ node, message }),
      ]),
    ),
};

export default { meta: { name: 'steps' }, rules: { 'no-built-in-kind': rule } };
