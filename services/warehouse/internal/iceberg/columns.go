package iceberg

import (
	"context"
	"maps"
	"slices"

	"github.com/google/uuid"

	metastorev1 "tarn/proto/tarn/metastore/v1"
)

// followColumns has the table's keys, tags and lineage follow its columns. The metastore makes one
// change after another, and a column may take the name that another had, so each goes by a spare name.
func (s *Server) followColumns(ctx context.Context, name *metastorev1.Name, columns map[string]string) error {
	if len(columns) == 0 {
		return nil
	}
	var away, back []*metastorev1.ColumnChange
	for _, old := range slices.Sorted(maps.Keys(columns)) {
		spare := uuid.NewString()
		away = append(away, &metastorev1.ColumnChange{Name: old, NewName: spare})
		back = append(back, &metastorev1.ColumnChange{Name: spare, NewName: columns[old]})
	}
	_, err := s.cfg.Metastore.UpdateTable(ctx, &metastorev1.UpdateTableRequest{
		Name: name, Keys: &metastorev1.KeyChanges{Cascade: true}, Columns: append(away, back...),
	})
	return err
}
