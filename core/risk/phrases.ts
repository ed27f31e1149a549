// Judges a program that no table names by a verb and what it acts on, in either order and any spelling:
// `bucket flush`, `flush-bucket`, `bucket:flush`, `bucket.flush` and `FlushBucket` are one phrase.
import { type Call, listed, type Phrase } from './call';
import { hasArgument, matchesGlob } from './pattern';
import { isAside, subcommandWords } from './verbs';

/** `get-password-policy` and `db clear cache` act on these, not on the noun before them. */
const DETAILS = 'policy report name names metadata count usage status cache caches log logs lock locks tag label help';

/** How many words may stand between a verb and its noun, as in `db users drop`. */
const MAX_GAP = 1;

export function phraseReason(phrases: readonly Phrase[] | undefined, call: Call): string | undefined {
  const words = subcommandWords(call);
  // A leading `generate` writes source files.
  if (words.length === 0 || listed('generate g', words[0])) return undefined;
  return phrases?.find(([verbs, objects]) =>
    words.some((word, at) => listed(verbs, word) && actsOn(objects, words, at, call)),
  )?.[2];
}

function actsOn(objects: string, words: string[], verbAt: number, { program, args }: Call): boolean {
  // `list revoke-requests` and `cluster upgrade status` only look.
  if (words.slice(0, verbAt).some(isAside) || isAside(words[verbAt + 1] ?? '')) return false;
  if (words.slice(verbAt + 1).some((word) => listed(DETAILS, word))) return false;
  const near = words.filter((_, at) => at !== verbAt && Math.abs(at - verbAt) <= MAX_GAP + 1);
  return objects.split(/\s+/).some((object) => {
    if (object.startsWith('@')) return matchesGlob(object.slice(1), program);
    if (object.startsWith('-') || object.includes('*')) return hasArgument(args, object);
    return near.includes(object) || near.includes(`${object}s`);
  });
}
