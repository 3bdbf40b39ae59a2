/** Something that the least role may lack, or that its reader should know. */
export type Gap =
  | { readonly code: 'own-code'; readonly runsOnRemoval: boolean }
  | { readonly code: 'not-rendered'; readonly error: string }
  | { readonly code: 'unknown-kind'; readonly kind: string }
  | {
      readonly code: 'guessed-kind';
      readonly kind: string;
      readonly plural: string;
      readonly isApplied: boolean;
    }
  | { readonly code: 'unknown-namespace' }
  | { readonly code: 'no-cluster' }
  | { readonly code: 'unread-record'; readonly error: string };

export interface StepGap {
  readonly id: string;
  readonly gap: Gap;
}

/** Whether a Job with the least role might stop half-way, or leave something behind. */
export function stopsJob(gap: Gap, { down, prune }: { down?: boolean; prune?: boolean }): boolean {
  switch (gap.code) {
    case 'own-code':
      return !down || gap.runsOnRemoval;
    case 'guessed-kind':
      // A kind that the cluster does not serve has nothing left to remove.
      return !down && gap.isApplied;
    case 'no-cluster':
      // A first install can be printed anywhere, but only the record says what there is to remove.
      return Boolean(down || prune);
    case 'unread-record':
      return true;
    default:
      return !down;
  }
}

export function describeGap({ id, gap }: StepGap): string {
  return `${id}: ${sentenceFor(gap)}.`;
}

function sentenceFor(gap: Gap): string {
  switch (gap.code) {
    case 'own-code':
      return 'what its own code asks of the cluster is not known. List that in a checkPermissions step, with "can: []" if it asks nothing';
    case 'not-rendered':
      return `it cannot be rendered yet, so its objects are not known: ${gap.error}`;
    case 'unknown-kind':
      return `the kind "${gap.kind}" is not known`;
    case 'guessed-kind':
      return `no CRD of ${gap.kind} is known, so it is taken to be "${gap.plural}" in a namespace`;
    case 'unknown-namespace':
      return 'its namespace is not known yet';
    case 'no-cluster':
      return 'no cluster answers, so charts are rendered without it, and what is installed now is not known';
    case 'unread-record':
      return `it cannot be read, so what is installed now is not known: ${gap.error}`;
  }
}
