import { distance } from 'fastest-levenshtein';

const MAX_EDIT_DISTANCE = 2;

/** Returns a sentence that suggests the candidate nearest to a mistyped `name`, or else `--help`. */
export function formatSuggestion(name: string, candidates: readonly string[]): string {
  const getDistance = (candidate: string) =>
    name.length > 3 && (candidate.startsWith(name) || name.startsWith(candidate)) ? 1 : distance(name, candidate);
  const [nearest] = candidates.toSorted((a, b) => getDistance(a) - getDistance(b));
  return nearest && getDistance(nearest) <= MAX_EDIT_DISTANCE ? `Did you mean ${nearest}?` : 'See --help.';
}
