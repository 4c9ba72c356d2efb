package spark

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	sources "tarn/deploy/spark"
	"tarn/internal/lake"
	"tarn/internal/sparkhome"
	"tarn/services/scheduler/internal/task"
)

const (
	// stopGrace is how long a worker has to end by itself once its input is closed.
	stopGrace       = 3 * time.Second
	diagnosticBytes = 16 << 10
)

// Local launches workers as child processes, from what `tarn spark install` has set up.
type Local struct {
	// Home is the folder of the installation.
	Home       string
	Lake       *lake.Disk
	GatewayURL func() string
}

// Launch implements Launcher.
func (l Local) Launch(ctx context.Context, program string) (Process, error) {
	home, err := sparkhome.Open(ctx, l.Home)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "tarn-spark-")
	if err != nil {
		return nil, err
	}
	p := &localProcess{setup: Setup{URL: l.GatewayURL(), Host: "127.0.0.1", Lake: l.Lake.OSPath(lake.Root), Folder: folder, Conf: localConf(home, folder)}}
	if err := p.start(home, program); err != nil {
		return nil, errors.Join(fmt.Errorf("start Spark: %w", err), os.RemoveAll(folder))
	}
	return p, nil
}

// Installed implements Installation.
func (l Local) Installed() (spark, lab bool) {
	spark = sparkhome.HasSpark(l.Home)
	return spark, spark && sparkhome.HasLab(l.Home)
}

func localConf(home sparkhome.Home, folder string) map[string]string {
	return map[string]string{
		"spark.master":                 "local[*]",
		"spark.driver.host":            "127.0.0.1",
		"spark.driver.bindAddress":     "127.0.0.1",
		"spark.driver.memory":          "2g",
		"spark.driver.extraClassPath":  strings.Join(home.ClassPath, string(os.PathListSeparator)),
		"spark.local.dir":              folder,
		"spark.sql.warehouse.dir":      "file:" + filepath.Join(folder, "warehouse"),
		"spark.sql.shuffle.partitions": strconv.Itoa(runtime.NumCPU()),
	}
}

type localProcess struct {
	io.Reader
	io.WriteCloser
	setup   Setup
	command *exec.Cmd
	stderr  tail
}

func (p *localProcess) start(home sparkhome.Home, program string) (err error) {
	code := filepath.Join(p.setup.Folder, "runtime")
	if err := os.CopyFS(code, sources.Runtime()); err != nil {
		return err
	}
	p.command = exec.Command(home.Python, "-m", program)
	p.command.Dir = p.setup.Folder
	p.command.Env = append(task.Inherited(), programEnvironment(home, code, os.Getenv("PATH"), p.setup)...)
	// The JVM shares the worker's process group, and Ctrl-C in the terminal reaches only Tarn.
	p.command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	p.command.Stderr = &p.stderr
	p.command.WaitDelay = time.Second
	if p.WriteCloser, err = p.command.StdinPipe(); err != nil {
		return err
	}
	if p.Reader, err = p.command.StdoutPipe(); err != nil {
		return err
	}
	return p.command.Start()
}

// programEnvironment has the variables that every launcher sets. code is the folder that holds tarn_runtime.
func programEnvironment(home sparkhome.Home, code, path string, setup Setup) []string {
	environment := []string{
		"PATH=" + filepath.Dir(home.Python) + string(os.PathListSeparator) + path,
		"PYTHONPATH=" + code,
		"PYTHONUTF8=1",
		"PYSPARK_PYTHON=" + home.Python,
		"SPARK_LOCAL_IP=127.0.0.1",
		"TZ=UTC",
		"DATABRICKS_HOST=" + setup.URL,
		"DATABRICKS_TOKEN=tarn-job",
	}
	for name, value := range s3Environment(setup.URL) {
		environment = append(environment, name+"="+value)
	}
	return environment
}

// s3Environment points boto3, delta-rs and their like at Tarn's buckets, as an instance profile would at the cloud's.
func s3Environment(gateway string) map[string]string {
	return map[string]string{
		"AWS_ENDPOINT_URL": gateway, "AWS_ALLOW_HTTP": "true", "AWS_EC2_METADATA_DISABLED": "true",
		"AWS_ACCESS_KEY_ID": "tarnjob", "AWS_SECRET_ACCESS_KEY": "tarnjobsecret",
		"AWS_REGION": "us-east-1", "AWS_DEFAULT_REGION": "us-east-1",
	}
}

func (p *localProcess) Setup() Setup { return p.setup }

func (p *localProcess) Stop() string {
	kill := func() { _ = syscall.Kill(-p.command.Process.Pid, syscall.SIGKILL) }
	_ = p.Close()
	timer := time.AfterFunc(stopGrace, kill)
	_ = p.command.Wait() // A worker always ends by killing its own process group.
	timer.Stop()
	kill()
	_ = os.RemoveAll(p.setup.Folder)
	return p.stderr.String()
}

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-diagnosticBytes):]
	return len(data), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(string(t.text), "")
}
