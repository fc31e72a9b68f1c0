// Loaded ahead of the app by plain-app.ts. It runs the functions that the test sends, and otherwise does nothing.
const electron = require('electron');

process.on('message', async ({ id, source, argument }) => {
  try {
    process.send({ id, result: await (0, eval)(source)({ ...electron, require }, argument) });
  } catch (error) {
    process.send({ id, error: String(error.stack) });
  }
});
