// What is wrong with the page as a TV shows it.
() => {
  const faults = [], shown = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const { scrollHeight, scrollWidth } = document.documentElement;
  if (scrollHeight > innerHeight || scrollWidth > innerWidth) faults.push("the page scrolls");
  for (const box of shown("body, #heading, section, #headline, #now, #players")) {
    if (box.scrollHeight > box.clientHeight + 1 || box.getBoundingClientRect().bottom > innerHeight) faults.push(`${box.id} is cut off`);
  }
  const least = { "#headline": 46, "#players .name, #players .score > b": 34, "#time": 100, "main p, main small, h1, #stage": 30 };
  for (const [selector, pixels] of Object.entries(least)) {
    if (shown(selector).some((one) => parseFloat(getComputedStyle(one).fontSize) < (pixels * innerHeight) / 1080)) faults.push(`${selector} is small`);
  }
  if (shown("#players li").length !== document.querySelectorAll("#players li").length) faults.push("a player is missing");
  if (shown(".name, h1, #stage").some((one) => one.scrollWidth > one.clientWidth + 1)) faults.push("a name or the header is cut off");
  if (players.children.length <= 6 && shown(".details").length !== players.querySelectorAll(".details").length) faults.push("details are missing");
  if (game.matches(".ended") && shown(".tags").length !== players.querySelectorAll(".tags").length) faults.push("a role is missing at the end");
  return faults;
}
