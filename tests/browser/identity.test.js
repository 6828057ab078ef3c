// One browser is one person.

import assert from "node:assert/strict";
import { closeBrowserAtEnd, scenario } from "./support/browser.js";
import { CAVE } from "./support/server.js";

closeBrowserAtEnd();

/** All that a tab shows or has stored. @param {import("./support/browser.js").Tab} tab */
const tracesIn = async ({ page }) =>
  (await page.content()) +
  (await page.evaluate(() => JSON.stringify([localStorage, sessionStorage, document.cookie, history.state])));

scenario(
  "a logout reaches every tab, even one that is offline, and the next walk earns nothing",
  async ({ tab, server, proxy, newTab }) => {
    await tab.logIn(server.enrol("Ada Quill"));
    await tab.click("Start walk");
    const other = await newTab();
    await other.sees("Ada Quill", "header");
    proxy.isDown = true;
    proxy.cut();
    await other.sees("Reconnecting…");
    await other.button("Log out").click();
    await tab.isTold("You were logged out in another tab");
    assert.doesNotMatch(await tracesIn(other), /Quill/);

    proxy.isDown = false;
    await tab.sees(/^guest-/, "header");
    await tab.type("2 1 walking");
    await other.reload();
    await other.sees(/^guest-/, "header");
    assert.deepEqual(server.linesOf(1), []);
  },
);

scenario("a logout wipes names, scores, the board and the command history", async ({ tab, server }) => {
  const code = server.enrol("Prof Hale", "--staff");
  await server.telnet(`/login ${server.enrol("Ada Quill")}`, "/start walk", "/hand a secret question");
  await tab.type(`/login ${code}`, "/board", "/tell quill see me");
  assert.ok(!(await tracesIn(tab)).replaceAll("-", "").includes(code.replaceAll("-", "")));
  await tab.follow("Replays");
  await tab.follow("Session 1");
  await tab.sees("by Ada Quill");
  await tab.follow("Board");
  await tab.sees("a secret question");
  await tab.click("Log out");
  for (const sign of ["The board is for staff", "Log in to see this replay", "Nothing yet"]) {
    await tab.sees(sign);
    assert.doesNotMatch(await tracesIn(tab), /Quill|Hale|secret|see me|wumpd\.login/i);
    await tab.page.goBack();
  }
  await tab.page.getByLabel("Command").press("ArrowUp");
  assert.equal(await tab.page.getByLabel("Command").inputValue(), "");
  assert.doesNotMatch(await tracesIn(tab), /Quill|Hale|secret|see me/i);
});

scenario("a reset code is wiped with all that it showed", async ({ tab, server }) => {
  await tab.logIn(server.enrol("Ada Quill"));
  await tab.type("/lab");
  server.run("roster", "reset", "Ada Quill");
  await tab.isTold("Your code no longer works");
  await tab.settled();
  assert.doesNotMatch(await tracesIn(tab), /Quill|Total|wumpd\.login/);
});

scenario("a code outlives the browser's session only with Remember me", async ({ tab, server, profile, newTab }) => {
  const code = server.enrol("Ada Quill");
  /** What is on disk once the browser has closed. */
  const reopened = async () => {
    const { cookies, origins } = await profile.storageState();
    const fresh = await profile.browser().newContext();
    await fresh.addCookies(cookies.filter(({ expires }) => expires > 0));
    // Playwright would restore these through a blank page, which asks for an icon outside the sub-path.
    await fresh.addInitScript((stored) => {
      const items = stored.find(({ origin }) => origin === location.origin)?.localStorage ?? [];
      for (const { name, value } of items) localStorage.setItem(name, value);
    }, origins);
    return newTab("", fresh);
  };
  await tab.logIn(code);
  assert.ok(!JSON.stringify(await profile.storageState()).includes(code.replaceAll("-", "")));
  await (await reopened()).sees(/^guest-/, "header");

  await tab.click("Log out");
  await tab.page.locator("#login").getByLabel("Remember me").check();
  await tab.logIn(code);
  await (await reopened()).sees("Ada Quill", "header");
});

scenario("a tab says so when it becomes someone else", async ({ tab, server, newTab }) => {
  await tab.type(CAVE);
  const other = await newTab();
  await other.logIn(server.enrol("Ada Quill"));
  await tab.isTold("this tab is now Ada Quill too");
  await tab.click("Room 12");
  await tab.standsIn(12);

  await other.type(`/login ${server.enrol("Wei Tan")}`);
  await other.isTold("You are now Wei Tan");
  await tab.isTold("Another tab has logged in with a new code");
  await tab.sees("Wei Tan", "header");
  for (const each of [tab, other]) assert.doesNotMatch(await tracesIn(each), /Quill/);
});

scenario("a tab that was away during a logout does not bring the person back", async ({ tab, server, newTab }) => {
  await tab.logIn(server.enrol("Ada Quill"));
  await tab.click("Start walk");
  await tab.page.goto("about:blank");
  await (await newTab()).click("Log out");
  await tab.page.goBack();
  await tab.sees(/^guest-/, "header");
  await tab.isTold(/has ended|logged out/);
});

scenario(
  "a guest takes a name with a button, and its code goes with the logout",
  async ({ tab }) => {
    await tab.page.getByLabel("Name", { exact: true }).fill("ada");
    await tab.click("Take a name");
    await tab.isTold("Write down your code");
    const code = /\w{4}-\w{4}-\w{4}/.exec(await tab.page.locator("#notices").textContent())[0];
    await tab.type("/name bea");
    await tab.sees("bea", "header");
    assert.match(await tab.page.locator("#notices").textContent(), new RegExp(`^[^.]*once: ${code}Noted$`));
    await tab.type("/logout");
    assert.ok(!(await tracesIn(tab)).includes(code));
    await tab.logIn(code);
    await tab.reload();
    await tab.sees("bea", "header");
  },
  { prepare: (server) => (server.labs = []) },
);

scenario("a code that the first release stored still logs in, and no longer stays on disk", async ({ tab, server }) => {
  await tab.page.evaluate((code) => localStorage.setItem("wumpd.code", code), server.enrol("Ada Quill"));
  await tab.reload();
  await tab.sees("Ada Quill", "header");
  assert.equal(await tab.page.evaluate(() => localStorage.getItem("wumpd.code")), null);
});

scenario(
  "where a staff code would cross the network in clear text, the page says so before and after",
  async ({ tab, server }) => {
    const warning = "Staff: this connection is not encrypted, so do not type your code here.";
    const refusal = "A staff code is not taken in clear text. Use https://, or type /login over TLS.";
    const code = server.enrol("Prof Hale", "--staff");
    await tab.logIn(code);
    // The server trusts this machine, so its answers to another one are staged.
    let logins = 0;
    await tab.page.routeWebSocket(/ws$/, (browser) => {
      const real = browser.connectToServer();
      real.onMessage((text) => {
        if (!text.includes('"login_failed"')) return browser.send(text.replace(/^Welcome.*\n/, `$&${warning}\n`));
        browser.send(JSON.stringify({ ...JSON.parse(text), code: "forbidden", text: refusal }));
      });
      browser.onMessage((line) => real.send(line.includes("/login") && ++logins ? "/login 0000-0000-0000" : line));
    });
    await tab.reload();
    await tab.isTold(refusal);
    await tab.sees(/^guest-/, "header");
    assert.equal(logins, 1);
    await tab.click("Dismiss");
    await tab.page.getByLabel("Login code").focus();
    await tab.sees(warning, "#login");
    await tab.enterCode(code);
    await tab.isTold(refusal);
  },
);
