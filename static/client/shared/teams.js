// Names teams, and says whether they are even.

/**
 * Teams have letters, because a number would look like a rank or a score.
 * @param {number} team
 */
export function teamLetter(team) {
  return String.fromCharCode(65 + team);
}

/**
 * True if the players could have the first seats, each in their present team. The server starts a
 * match only then.
 * @param {{ seat: number }[]} seats
 * @param {number} teams
 */
export function areEvenTeams(seats, teams) {
  const teamsOf = (/** @type {number[]} */ numbers) => String(numbers.map((n) => n % teams).sort());
  return teams < 2 || teamsOf(seats.map(({ seat }) => seat)) === teamsOf([...seats.keys()]);
}

/**
 * Adds the team to a scoreboard's entry, unless everybody plays alone or all play together.
 * @template {{ team?: number | null }} Entry
 * @param {Entry} entry
 * @param {{ teams: number }} game
 */
export function withTeam(entry, { teams }) {
  return teams > 1 ? { ...entry, shownTeam: entry.team ?? undefined } : entry;
}
