// Compares the eight keeps that WebGL2 drew with the CPU swap's, before and after a change of teams.

const TEAMS = ["blue", "red", "green", "yellow", "purple", "orange", "teal", "white"];

export function check(page, bake, canvas, copy) {
  let [compared, wrong] = [0, 0];
  for (const turn of [0, 1]) {
    page.draw(1280, 720, 0);
    copy.drawImage(canvas, 0, 0);
    TEAMS.forEach((_, team) => {
      const frame = Math.floor((15000 + team * 300) / 180) % 4;
      const expected = bake("keep.png", frame, `faction=${TEAMS[(team + turn) % 8]}`);
      const drawn = copy.getImageData(([40, 600][team % 2] - 32) * 2, (20 + 80 * (team >> 1)) * 2, 128, 128).data;
      for (let y = 0; y < 128; y++) {
        // Soldiers can stand in front of the half that faces the battle.
        for (let x = (team % 2) * 64, end = x + 64; x < end; x++) {
          const [from, to] = [((y >> 1) * 64 + (x >> 1)) * 4, (y * 128 + x) * 4];
          if (expected[from + 3] !== 255) continue;
          compared += 1;
          wrong += [0, 1, 2].some((channel) => expected[from + channel] !== drawn[to + channel]);
        }
      }
    });
    page.key("t");
  }
  return `${compared} pixels compared, ${wrong} wrong`;
}
