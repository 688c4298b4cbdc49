"use strict";

// Types `keys`, and gives the id of the line that is then selected and in sight.
exports.press = async (page, keys) => {
  await page.type(keys);
  return page.evaluate(() => {
    const line = document.querySelector(":target");
    const { top } = line.getBoundingClientRect();
    return top > 0 && top < innerHeight ? line.id : `${line.id} is out of sight`;
  });
};
