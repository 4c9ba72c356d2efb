package dbt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
)

var errNoDbt = errors.New("The task has no dbt. Add dbt-databricks to its libraries or to its environment's dependencies, or start Tarn with --dbt and the path of one.")

// environments keeps, for as long as Tarn runs, what was installed from an index alone, as that takes a minute.
type environments struct {
	// ready has the folder of each, by the arguments that pip was given.
	ready sync.Map
	// made has every folder, also the second one of two tasks that installed the same at once.
	made sync.Map
}

func (e *environments) discard() {
	for folder := range e.made.Range {
		_ = os.RemoveAll(folder.(string))
	}
}

// program gives the path of the dbt that runs the task, which it may have to install.
func (a *attempt) program(ctx context.Context) (string, error) {
	installs, _, err := a.task.Libraries()
	switch {
	case err != nil:
		return "", err
	case a.cfg.Program != "" && len(installs) > 0:
		a.task.Log.Print("Tarn was started with --dbt, so the task's libraries are not installed.\n")
		return a.cfg.Program, nil
	case a.cfg.Program != "":
		return a.cfg.Program, nil
	case len(installs) == 0:
		return "", errNoDbt
	}
	folder, err := a.environment(ctx, installs)
	if err != nil {
		return "", err
	}
	program := filepath.Join(folder, "bin", "dbt")
	if _, err := os.Stat(program); err != nil {
		return "", errNoDbt
	}
	return program, nil
}

// environment gives a virtual environment that has the libraries.
func (a *attempt) environment(ctx context.Context, installs [][]string) (string, error) {
	hasFiles := false
	for _, arguments := range installs {
		for i, argument := range arguments {
			located, err := a.locate(ctx, argument)
			if err != nil {
				return "", err
			}
			arguments[i], hasFiles = located, hasFiles || filepath.IsAbs(located)
		}
	}
	if hasFiles { // They may have changed by the next run.
		folder := filepath.Join(a.folder, "libraries")
		return folder, a.install(ctx, folder, installs)
	}
	key := fmt.Sprintf("%q", installs)
	if folder, ok := a.environments.ready.Load(key); ok {
		return folder.(string), nil
	}
	folder, err := os.MkdirTemp("", "tarn-dbt-libraries-")
	if err != nil {
		return "", err
	}
	if err := a.install(ctx, folder, installs); err != nil {
		return "", errors.Join(err, os.RemoveAll(folder))
	}
	a.environments.made.Store(folder, true)
	a.environments.ready.Store(key, folder)
	return folder, nil
}

func (a *attempt) install(ctx context.Context, folder string, installs [][]string) error {
	python, err := exec.LookPath("python3")
	if err != nil {
		return errors.New("Installing the task's libraries needs python3 on the scheduler's PATH. Install it, or start Tarn with --dbt and the path of a dbt.")
	}
	if _, err := a.run(ctx, python, "-m", "venv", folder); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("python3 -m venv failed: %w. The task's log has its output.", err))
	}
	pip := []string{"-m", "pip", "install", "--no-input", "--disable-pip-version-check"}
	for _, arguments := range installs {
		if _, err := a.run(ctx, filepath.Join(folder, "bin", "python"), slices.Concat(pip, arguments)...); err != nil {
			return cmp.Or(ctx.Err(), fmt.Errorf("pip could not install the task's libraries: %w. The task's log has its output.", err))
		}
	}
	return nil
}
