package cli

import (
	"fmt"
	"io"
	"path/filepath"

	"tarn/services/vault"
)

// rootKeyOperand makes `tarn connect` print S3's root key itself. It needs no running server.
const rootKeyOperand = "s3-root-key"

// addS3Root leaves the checks to the vault, since an error about a flag repeats its value.
func (o *options) addS3Root(c command) {
	c.StringVar(&o.s3Root.AccessKey, "s3-root-access-key", "", "the `NAME` of S3's root key (default: one that Tarn makes)")
	c.StringVar(&o.s3Root.SecretKey, "s3-root-secret-key", "", "its `SECRET`; prefer the variable, since other users can see a command's flags")
}

// readS3Root takes the root key from the flags, or else from the vault's key.
func (o *options) readS3Root() (vault.S3Root, error) {
	if err := o.findDataDir(); err != nil {
		return vault.S3Root{}, err
	}
	root, err := vault.ReadS3Root(vault.Config{StateDir: filepath.Join(o.dataDir, vaultName), KeyFile: o.vaultKeyFile, S3Root: o.s3Root})
	if err != nil {
		return vault.S3Root{}, fmt.Errorf("%w. %s", err, whereTheRootIs)
	}
	return root, nil
}

const whereTheRootIs = "For S3's root key, give this command the --data-dir, --vault-key-file or --s3-root-* settings that the server has"

// readS3RootOf also makes sure that the key is that of the server, whose digest is given.
func (o *options) readS3RootOf(digest string) (vault.S3Root, error) {
	root, err := o.readS3Root()
	if err == nil && root.Digest() != digest {
		return vault.S3Root{}, fmt.Errorf("the server has another root key than the one found here. %s", whereTheRootIs)
	}
	return root, err
}

func (o *options) printS3Root(stdout io.Writer) error {
	root, err := o.readS3Root()
	if err == nil {
		say(stdout, "export TARN_S3_ROOT_ACCESS_KEY='%s'\nexport TARN_S3_ROOT_SECRET_KEY='%s'\n", root.AccessKey, root.SecretKey)
	}
	return err
}
