import { SlipwayError } from '#core';

/** Two objects are written as one. The second would replace the first, which would then be pruned. */
export class MergedObjectsError extends SlipwayError {
  constructor(source: string, line: number, isItem: boolean) {
    const separator = isItem ? 'the "-" between two items' : 'a "---" between two objects';
    super(
      'INVALID_MANIFEST',
      `${source}, line ${line}: one object has "kind" and "metadata" twice. Is ${separator} missing?`,
    );
  }
}
