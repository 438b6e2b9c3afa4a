import { describe, expect, test } from "vitest";
import { isInstalled, openTwinShells } from "./twin-shells.ts";

/** With these fixed, both gits make the very same commits. */
const IDENTITY = ["AUTHOR", "COMMITTER"]
  .map(
    (role) =>
      `export GIT_${role}_NAME=Tester GIT_${role}_EMAIL=t@example.com GIT_${role}_DATE=2024-03-05T10:20:30+0130`,
  )
  .join("\n");

const START = `git init -q -b main; git config advice.statusHints false; git config advice.detachedHead false
git config core.quotePath false; mkdir src; printf 'function f() {\\n' > src/a.js; seq 1 20 >> src/a.js
echo one > b.txt; printf 'dist/\\n*.log\\n' > .gitignore; git add .; git commit -qm First`;

const STORIES: Record<string, string[]> = {
  "a first commit": [
    "mkdir new; cd new; git init -b main; git config advice.statusHints false; git status; git log",
    "cd new; echo 東京 > a; mkdir d; touch d/e; git status; git status -sb; git commit -m x | tail -1",
    "cd new; git add -A; git status; git diff --cached; git commit -m One -m 'A body'; git log; git commit -m x",
  ],
  "changes of every kind": [
    "sed -i 's/^15$/fifteen/' src/a.js; printf two > b.txt; git diff; git diff --stat; git diff -U1 -- src",
    "printf 'a\\0b' > bin; echo x > 'a b'; mkdir dist; touch dist/x c.log; chmod +x b.txt; git status --porcelain",
    "git add nothing",
    "git add src bin 'a b'; echo more >> src/a.js; git status -s; git status; git diff HEAD --numstat; git diff --staged",
    "cd src; git status -s; git ls-files; git diff --name-status HEAD; git rev-parse --show-toplevel",
    "git diff --quiet",
    "git commit -am Second; git show --stat; git show HEAD~1:b.txt; git log --oneline -- bin",
    "git mv bin data; git rm 'a b'; git status -s; git commit -m Third; git show; git rm src",
    "git commit -q --amend -m Amended; git log --format='%h %an %ad %s%d' --date=short -2; git log -p -1 HEAD^^",
    "touch junk; mkdir -p j/k; touch j/k/l; git clean -fd; ls; git add -f c.log; git status -s",
  ],
  "an edit that keeps the size": [
    "echo two > b.txt; git add b.txt; echo six > b.txt; git status -s",
  ],
  "taking changes back": [
    "echo x > b.txt; rm src/a.js; git restore .; git status -s; echo y > b.txt; git add .; git restore --staged b.txt; git status -s",
    "git checkout -q -- b.txt; echo z > b.txt; echo n > n; git add .; git reset; git status -s; git add .; git commit -qm Two",
    "git checkout -q HEAD~1 -- b.txt; git status -s; git reset --hard; git reset --soft HEAD~; git status -s; git commit -qm Again",
    "git revert --no-edit HEAD > /dev/null; git log -1; ls; git reset --hard HEAD~2; git restore -s ORIG_HEAD~ b.txt; cat b.txt",
    "echo u > u; git stash -u; git status -s; git stash list; git stash pop | grep -v Dropped; git stash pop",
    "git diff > /dev/null; git diff > p.log; git restore .; git apply p.log; git diff --shortstat",
  ],
  branches: [
    "git checkout -b topic; sed -i 's/^2$/two/' src/a.js; echo t > t; git add .; git commit -qm Topic; git branch -v",
    "git switch main; ls; git branch -d topic; git switch -; git log main..topic --oneline; git diff main...topic --stat",
    "echo local > t; git switch -q main 2>&1 | head -2; git restore t; git switch -c topic; git switch nowhere",
    "git switch -q main; git branch other; git merge topic; git tag -a v1 -m One; git tag; git log --oneline --decorate",
    "git switch -q other; sed -i 's/^19$/x/' src/a.js; git commit -qam Other; git merge -q -m Both v1 > /dev/null; cat src/a.js; git log -1",
    "git checkout main~1; git status; git branch; git cherry-pick topic > /dev/null; git rev-parse HEAD",
    "git checkout -q main; git branch -m trunk; git branch -D other; git -C src rev-parse --abbrev-ref HEAD; git branch --show-current",
  ],
};

describe.skipIf(!isInstalled("git"))("beside the real git", () => {
  test.each(Object.entries(STORIES))("it prints the same for %s", async (_, lines) => {
    const shells = openTwinShells(IDENTITY);
    for (const line of [START, ...lines])
      expect.soft(await shells.ours(line), line).toEqual(shells.real(line));
  });

  test("the real one accepts its repository", async () => {
    const shells = openTwinShells();
    await shells.ours(`${START}; echo x > b.txt; git stash; echo y > b.txt; git add .; echo z > z`);
    await shells.copyToReal();
    expect(
      shells.real(
        "git fsck --strict && git status -s && git log --format=%an && git stash show --name-only",
      ).output,
    ).toBe("M  b.txt\n?? z\nFloe\nb.txt\n");
  });

  test("it reads a packed repository with a link in it", async () => {
    const shells = openTwinShells(IDENTITY);
    shells.real(
      `${START}; ln -s b.txt link; echo x >> src/a.js; git add .; git commit -qm Two; git gc -q`,
    );
    await shells.copyToOurs();
    const line = "git status -s; git log -p; echo y > b.txt; git commit -am Three";
    expect(await shells.ours(line)).toEqual(shells.real(line));
  });
});

test("a merge starts from the latest shared commit, also among commits of one second", async () => {
  const { ours } = openTwinShells(IDENTITY);
  await ours(`${START}; git branch side; echo 1 > b.txt; git commit -am One; git switch -c t`);
  await ours("echo 2 > b.txt; git commit -am Two; git switch side; git merge --no-ff t");
  await ours("git switch main; echo c > c.txt; git add .; git commit -m C");
  expect((await ours("git merge -q side; cat b.txt")).output).toBe("2\n");
});

test("a merge that conflicts changes nothing", async () => {
  const { ours } = openTwinShells();
  await ours(
    `${START}; git switch -c t; echo t > b.txt; git commit -am T; git switch main; echo m > b.txt; git commit -am M`,
  );
  expect(await ours("git merge t")).toEqual({
    code: 1,
    output: expect.stringContaining("Merge conflict in b.txt"),
  });
  expect((await ours("git status -s; cat b.txt; git log -1 --format=%s")).output).toBe("m\nM\n");
});

test("it takes the author from the settings, and says what it lacks", async () => {
  const { ours } = openTwinShells();
  await ours(`git config --global user.name 'A B'; ${START}`);
  expect(
    (await ours("git -c user.email=a@b commit -q --allow-empty -m x; git log --format='%an %ae'"))
      .output,
  ).toBe("A B a@b\nA B floe@localhost\n");
  expect((await ours("git push")).output).toMatch(/'push' is not available.*no network.*runner/);
  expect((await ours("git log --follow")).output).toMatch(/--follow is not supported/);
  expect(await ours("cd /tmp; git status")).toMatchObject({ code: 128 });
});
