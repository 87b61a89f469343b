import { resolveAllListings, type Listings } from '../claude-code/listings.ts';
import { getNestedDirectories, type Project } from '../workspace/project.ts';

/**
 * Returns a result for every skill, command and subagent that `project`'s launch directory can reach or contains,
 * including those of dependencies. `model` defaults to the one that the project selects.
 */
export function resolveProjectListings({ launch, instructionPaths }: Project, model?: string): Listings {
  return resolveAllListings(launch, getNestedDirectories(launch, instructionPaths), model);
}
