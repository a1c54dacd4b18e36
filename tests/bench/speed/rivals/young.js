// Says on request how large V8's young generation is. It grows with load, but only to 32 MB.

import { getHeapSpaceStatistics } from "node:v8";

process.on("SIGWINCH", () => {
  const young = getHeapSpaceStatistics().find((space) => space.space_name === "new_space");
  console.log(`young ${young.physical_space_size}`);
});
