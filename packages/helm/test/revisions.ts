import { Revision } from '../src/release/storage.ts';

/** A history with these statuses. Its latest revision has `hooks`. */
export const revisionsOf = (statuses, hooks = []) =>
  statuses.split(' ').map((status, index, all) => {
    const metadata = { name: 'stored', labels: { status, version: `${index + 1}` } };
    const release = { info: { status }, hooks: index === all.length - 1 ? hooks : [] };
    return new Revision({ apiVersion: 'v1', kind: 'Secret', metadata }, release);
  });
