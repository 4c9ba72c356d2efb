package dbt

import (
	"context"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"tarn/internal/redact"
	"tarn/services/scheduler/internal/task"
)

const (
	// stopGrace is how long dbt has to cancel its statements once it is interrupted.
	stopGrace = 3 * time.Second
	// traceBytes is how much of the end of a failed command's output is its trace.
	traceBytes = 8 << 10
)

// run runs a program in the project's folder, with its output in the task's log, and gives the end of that output.
func (a *attempt) run(ctx context.Context, program string, arguments ...string) (string, error) {
	out := &output{log: a.task.Log, stream: redact.Stream{Values: &a.secrets}}
	command := exec.CommandContext(ctx, program, arguments...)
	command.Dir, command.Env, command.Stdout, command.Stderr = a.project, a.variables, out, out
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGINT) }
	command.WaitDelay = stopGrace
	if err := command.Start(); err != nil {
		return "", err
	}
	err := command.Wait()
	_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // Whatever it left running.
	a.task.Log.Print(out.unfinished)
	return strings.ToValidUTF8(out.end+out.unfinished, ""), err
}

// output passes what a program prints on to a log, without secrets.
type output struct {
	log    *task.Log
	stream redact.Stream
	// unfinished is the line so far, which may end within a character.
	unfinished, end string
}

func (o *output) Write(data []byte) (int, error) {
	text := o.unfinished + o.stream.Next(string(data))
	whole := strings.LastIndexByte(text, '\n') + 1
	o.log.Print(text[:whole])
	o.unfinished, o.end = text[whole:], o.end+text[:whole]
	o.end = o.end[max(len(o.end)-traceBytes, 0):]
	return len(data), nil
}
