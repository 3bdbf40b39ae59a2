import { createHmac, randomBytes } from 'node:crypto';
import { isPlainObject, withSortedKeys } from '../plain-data.ts';
import type { InputSpec } from '../step/spec.ts';

/** Enough to know a secret again, and too little to learn it from. */
interface Digest {
  readonly salt: string;
  readonly hash: string;
  readonly length: number;
  /** The value was no string, and the digest is of its JSON. */
  readonly isJson?: true;
}

/**
 * What the record says of a secret input: the values that it was given, newest first. The older ones stay until a
 * whole run has succeeded, since the cluster may still have them. It is empty where the default was used.
 */
export type SecretNote = readonly Digest[];

/** A value that a note is about. `age` is 0 for the newest. */
export interface Match {
  readonly value: unknown;
  readonly age: number;
}

/** Each try is a hash, so the search inside longer texts must end somewhere. */
const MOST_PARTS = 100_000;

export function withGiven(note: SecretNote, value: unknown): SecretNote {
  const text = textOf(value);
  const isJson = typeof value !== 'string';
  const known = note.find((digest) => isOf(digest, text) && (digest.isJson ?? false) === isJson);
  if (known) return [known, ...note.filter((digest) => digest !== known)];
  const salt = randomBytes(16).toString('base64');
  return [{ salt, hash: hashOf(text, salt), length: text.length, ...(isJson && { isJson }) }, ...note];
}

/** Looks for a noted value in plain data: as a whole value at any depth, or inside a text such as a URL. */
export function findNoted(note: SecretNote, data: unknown): Match | undefined {
  const texts = [...new Set(textsIn(data))].toSorted((a, b) => a.length - b.length);
  for (const [age, digest] of note.entries()) {
    const text = findIn(texts, digest);
    if (text !== undefined) return { value: digest.isJson ? JSON.parse(text) : text, age };
  }
  return undefined;
}

function findIn(shortestFirst: readonly string[], digest: Digest): string | undefined {
  let left = MOST_PARTS;
  for (const text of shortestFirst)
    for (let at = 0; at + digest.length <= text.length; at++) {
      if (text.length > digest.length && left-- === 0) return undefined;
      const part = text.slice(at, at + digest.length);
      if (isOf(digest, part)) return part;
    }
  return undefined;
}

function textsIn(data: unknown): string[] {
  if (data === undefined) return [];
  const parts = Array.isArray(data) || isPlainObject(data) ? Object.values(data) : [];
  return [textOf(data), ...parts.flatMap(textsIn)];
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  return JSON.stringify(value, (_key, part) => (typeof part === 'bigint' ? `${part}` : withSortedKeys(part)));
}

function isOf({ salt, hash, length }: Digest, text: string): boolean {
  return text.length === length && hashOf(text, salt) === hash;
}

function hashOf(text: string, salt: string): string {
  return createHmac('sha256', salt).update(text).digest('base64');
}

/** A secret input that this run was not given, and an earlier one was. Without a note, there is no telling yet. */
export interface LeftOut {
  readonly spec: InputSpec;
  readonly note: SecretNote | undefined;
}
