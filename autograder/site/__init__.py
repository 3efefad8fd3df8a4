"""The course, or an assignment, as static files that check answers in the reader's browser.

| Part | Runs | Job |
|---|---|---|
| `course`, `assignment` | in the build | What goes on the learners' site, and on a class's |
| `slots`, `ahead`, `reach` | in the build | Each cell's role, its results, and its needs |
| `pages`, `prose`, `sketches`, `words` | in the build | The pages, their pictures and their texts |
| `libraries`, `pins`, `bundle` | in the build | The JavaScript, and Python with our packages |
| `cache`, `folder` | in the build | Keeping slow results, and writing the site's folder |
| `browser/` | in Pyodide | All the logic: checking, marking, running cells, notebooks |
| `static/` | in the page | The editors, the storage, and stopping code that never ends |
"""
