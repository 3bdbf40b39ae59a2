/** @import { Node } from 'typescript/ast' */
/** @import { Symbol } from 'typescript/sync' */
/** @import { Declarations } from './declarations.js' */
import { relative } from 'node:path';
import { isClassDeclaration, isInterfaceDeclaration, isVariableDeclaration } from 'typescript/ast/is';
import { SymbolFlags, TypeFormatFlags } from 'typescript/sync';
import { reachedFrom } from './declarations.js';

/**
 * @typedef {{ signature: string, doc: string, node: Node }} Member
 * @typedef {object} Export
 * @property {string} name
 * @property {string} kind
 * @property {string[]} entryPoints
 * @property {string} file Its source file.
 * @property {string} doc
 * @property {string} signature
 * @property {Member[]} members
 * @property {{ name: string, members: Member[] }[]} shapes The interfaces in a signature that cannot be imported.
 * @property {string[]} uses The other exports that it names.
 */

/** Private members, and brands that only the compiler reads. */
const HIDDEN = /^(#|private |'~|\[[\w.]+\])/;

const KINDS = new Map([
  [SymbolFlags.Function, 'function'],
  [SymbolFlags.Class, 'class'],
  [SymbolFlags.Variable, 'const'],
  [SymbolFlags.Interface, 'interface'],
]);

/**
 * What the reference says of each export, as plain data.
 * @param {Declarations} api
 * @returns {Export[]}
 */
export function exportsOf(api) {
  return [...api.exported].map(([symbol, { name, entryPoints }]) => {
    const nodes = api.nodesOf(symbol);
    const kind = [...KINDS].find(([flag]) => symbol.flags & flag)?.[1] ?? 'type';
    const members = membersOf(symbol, api);
    const inSignature = members.length > 0 ? members.map(({ node }) => node) : nodes;
    const helpers = inSignature.flatMap(api.namedIn).filter((one) => !api.exported.has(one));
    // Without these, an alias or a step would show only names that lead nowhere.
    const parts =
      members.length > 0 ? [] : helpers.filter((one) => membersOf(one, api).some(({ doc }) => doc));
    const shapes = new Set([...parts, ...(kind === 'type' ? [] : optionsAmong(helpers, api))]);
    const behind = kind === 'type' ? helpers.flatMap(api.nodesOf) : [];
    const named = [...nodes, ...inSignature, ...behind].flatMap(api.namedIn);
    return {
      name,
      kind,
      entryPoints,
      file: relative('dist', nodes[0]?.getSourceFile().fileName ?? '.').replace(/\.d\.ts$/, '.ts'),
      doc: symbol.getDocumentationComment(api.checker),
      signature: nodes.map((node) => signatureOf(node, api)).join('\n'),
      members,
      shapes: [...shapes].map((one) => ({ name: one.name, members: membersOf(one, api) })),
      uses: named.flatMap((one) => (one !== symbol && api.exported.get(one)?.name) || []),
    };
  });
}

/**
 * The interfaces of options that cannot be imported, which a caller has to fill in all the same.
 * @param {Symbol[]} symbols
 * @param {Declarations} api
 */
function optionsAmong(symbols, api) {
  const reached = reachedFrom(symbols, api, (one) => !api.exported.has(one));
  const options = reached.filter((one) => one.flags & SymbolFlags.Interface && one.name.endsWith('Options'));
  // An interface lists the members of its private bases as its own.
  const bases = options
    .flatMap(api.nodesOf)
    .flatMap((node) => (isInterfaceDeclaration(node) ? [...(node.heritageClauses ?? [])] : []))
    .flatMap(api.namedIn);
  return options.filter((one) => symbols.includes(one) || !bases.includes(one));
}

/**
 * @param {Node} node
 * @param {Declarations} api
 */
function signatureOf(node, api) {
  if (isVariableDeclaration(node)) return `const ${plain(node.getText())};`;
  if (!isInterfaceDeclaration(node) && !isClassDeclaration(node)) return plain(node.getText());
  const parameters = node.typeParameters?.map((one) => one.getText()).join(', ');
  const bases = publicBasesOf(node, api).map((base) => plain(base.getText()));
  return [
    isClassDeclaration(node) ? 'class' : 'interface',
    `${node.name?.text}${parameters ? `<${parameters}>` : ''}`,
    ...(bases.length > 0 ? ['extends', bases.join(', ')] : []),
    '{}',
  ].join(' ');
}

/**
 * The bases that a reader can look up. The members of any other are listed as the heir's own.
 * @param {Node} node
 * @param {Declarations} api
 */
function publicBasesOf(node, api) {
  const clauses = isInterfaceDeclaration(node) || isClassDeclaration(node) ? node.heritageClauses : undefined;
  return (clauses ?? [])
    .flatMap(({ types }) => [...types])
    .filter((base) =>
      api.namedIn(base).every((one) => api.exported.has(one) || one.flags & SymbolFlags.TypeParameter),
    );
}

/**
 * @param {Symbol} symbol
 * @param {Declarations} api
 * @returns {Member[]}
 */
function membersOf(symbol, api) {
  const { checker } = api;
  const owners = api
    .nodesOf(symbol)
    .filter((node) => isInterfaceDeclaration(node) || isClassDeclaration(node));
  if (owners.length === 0) return [];
  const own = new Set(owners.flatMap((owner) => /** @type {Node[]} */ ([...owner.members])));
  const inherited = owners
    .flatMap((owner) => publicBasesOf(owner, api))
    .flatMap((base) => checker.getPropertiesOfType(checker.getTypeAtLocation(base)))
    .map(({ name }) => name);

  // A constructor and a call signature are no properties.
  const calls = [...own]
    .filter((node) => !('name' in node && node.name))
    .map((node) => ({ node, signature: oneLine(node.getText()), doc: '' }));
  const properties = checker
    .getPropertiesOfType(checker.getDeclaredTypeOfSymbol(symbol))
    .flatMap((property) =>
      api
        .nodesOf(property)
        .filter((node) => own.has(node) || !inherited.includes(property.name))
        .map((node) => ({
          node,
          signature: oneLine(own.has(node) ? node.getText() : inheritedText(property, node, api)),
          doc: property.getDocumentationComment(checker),
        })),
    );
  return [...calls, ...properties].filter(({ signature }) => !HIDDEN.test(signature));
}

/**
 * A member of a generic base names that base's type parameters, so the compiler fills them in.
 * @param {Symbol} property
 * @param {Node} node
 * @param {Declarations} api
 */
function inheritedText(property, node, { checker, namedIn, nodesOf }) {
  const isGeneric = namedIn(node).some(
    (one) => one.flags & SymbolFlags.TypeParameter && nodesOf(one)[0]?.parent === node.parent,
  );
  if (!isGeneric) return node.getText();
  const type = checker.typeToString(
    checker.getTypeOfSymbol(property),
    undefined,
    TypeFormatFlags.NoTruncation,
  );
  return property.flags & SymbolFlags.Optional
    ? `${property.name}?: ${type.replace(/ \| undefined$/, '').replace(/^\((\(.*)\)$/, '$1')}`
    : `${property.name}: ${type}`;
}

/**
 * Leaves out what only the compiler needs.
 * @param {string} text
 */
function plain(text) {
  return text.replace(/^(export )?(declare )?/, '').replaceAll(/import\(.*?\)\.|\bthis: void(, )?/g, '');
}

/** @param {string} text */
function oneLine(text) {
  return plain(text)
    .replaceAll(/\/\*\*.*?\*\/|\breadonly (?=[\w$'~[\]-]+\??:)/gs, '')
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/;(?= \}|$)/g, '');
}
