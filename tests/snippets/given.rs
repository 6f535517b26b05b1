// What the snippets take for granted.
let (device, queue, format): (wgpu::Device, wgpu::Queue, wgpu::TextureFormat) = given();
let (mut renderer, mut batch, mut pass, camera): (Renderer, Batch, wgpu::RenderPass<'_>, Camera) = given();
let (mut pack, game_pack, packs, mut watcher): (Pack, Pack, Packs, Watcher) = given();
let (mut sprites, mut order, layers): (Vec<Sprite>, DrawOrder, [Sprite; 3]) = given();
let [knight, shadow, face, badge]: [Sprite; 4] = given();
let [slime, body, shirt, hair]: [SheetId; 4] = given();
let ([frame, bar], walk): ([FrameId; 2], AnimationId) = given();
let ([look, tower], [hero_look, team_look]): ([LookId; 2], [Look; 2]) = given();
let [my_team, enemy]: [Choice; 2] = given();
let (image, mut rgba): (Image, Vec<u8>) = given();
let [x, y, ground, jump, progress, fraction]: [f32; 6] = given();
let ([width, height], seconds, mouse): ([u32; 2], f64, [f32; 2]) = given();
