package iceberg

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"tarn/internal/delta"
	"tarn/internal/events"
	"tarn/internal/fault"
	"tarn/internal/lake"
	eventsv1 "tarn/proto/tarn/events/v1"
	metastorev1 "tarn/proto/tarn/metastore/v1"
	warehousev1 "tarn/proto/tarn/warehouse/v1"
	"tarn/services/warehouse/internal/iceberg/commit"
)

func (s *Server) writer() commit.Writer { return commit.Writer{Lake: s.cfg.Lake, Tables: s.cfg.Tables} }

// CreateTable implements IcebergService.
func (s *Server) CreateTable(ctx context.Context, request *warehousev1.CreateTableRequest) (*warehousev1.CreateTableResponse, error) {
	leave, err := s.cfg.Gate.Enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	body, err := commit.ParseCreateRequest(request.GetBodyJson())
	if err != nil {
		return nil, err
	}
	creation, err := body.Creation()
	if err != nil {
		return nil, err
	}
	name := &metastorev1.Name{Catalog: request.GetName().GetCatalog(), Schema: request.GetName().GetSchema(), Name: body.Name}
	folder, err := s.place(ctx, name, creation)
	if err == nil {
		err = s.writer().Check(creation, folder)
	}
	if err != nil {
		return nil, err
	}
	if body.Stage {
		staged, err := json.Marshal(creation.Staged())
		return &warehousev1.CreateTableResponse{Table: &warehousev1.IcebergTable{MetadataJson: staged}}, err
	}
	created, err := s.create(ctx, name, creation, folder)
	return &warehousev1.CreateTableResponse{Table: created}, err
}

// place checks that a name is free, and gives the folder of the table that is to have it.
func (s *Server) place(ctx context.Context, name *metastorev1.Name, creation *commit.Creation) (lake.Path, error) {
	_, err := s.cfg.Metastore.GetTable(ctx, &metastorev1.GetTableRequest{Name: name})
	switch {
	case err == nil:
		return "", fault.New(fault.AlreadyExists, "", "The table or view %s.%s already exists.", name.GetSchema(), name.GetName())
	case fault.From(err).Reason != metastorev1.ReasonTableDoesNotExist:
		return "", err
	case creation.Managed:
		return lake.Tables.Join(creation.ID), nil
	}
	checked, err := s.cfg.Metastore.CheckLocation(ctx, &metastorev1.CheckLocationRequest{ExternalLocation: creation.Location})
	if err != nil {
		return "", err
	}
	return lake.Path(checked.GetLocation()), s.checkWritable(ctx, checked.GetLocation())
}

// checkWritable refuses a folder in an external location that is read-only.
func (s *Server) checkWritable(ctx context.Context, folder string) error {
	_, err := s.cfg.Metastore.CheckWritable(ctx, &metastorev1.CheckWritableRequest{Location: folder})
	return err
}

// create writes version 0, and then registers it.
func (s *Server) create(ctx context.Context, name *metastorev1.Name, creation *commit.Creation, folder lake.Path) (*warehousev1.IcebergTable, error) {
	operation, err := s.writer().Create(ctx, creation, folder)
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	registration := &metastorev1.CreateTableRequest{Name: name, Id: creation.ID}
	if !creation.Managed {
		registration.ExternalLocation = creation.Location
	}
	registered, err := s.cfg.Metastore.CreateTable(ctx, registration)
	if err != nil {
		s.withdraw(ctx, creation, folder, fault.From(err).Kind)
		return nil, err
	}
	return s.committed(ctx, registered.GetTable(), commit.Outcome{Operation: operation})
}

// withdraw deletes what was written for a table that the metastore has surely refused. In a folder
// of the user's choice that is only the log.
func (s *Server) withdraw(ctx context.Context, creation *commit.Creation, folder lake.Path, failure fault.Kind) {
	if !slices.Contains([]fault.Kind{fault.AlreadyExists, fault.NotFound, fault.Invalid, fault.Denied, fault.Precondition}, failure) {
		return
	}
	if !creation.Managed {
		folder = folder.Join("_delta_log")
	}
	if err := s.cfg.Lake.RemoveAll(folder); err != nil {
		s.cfg.Log.WarnContext(ctx, "could not delete unused files", "path", folder, "error", err)
	}
}

// CommitTable implements IcebergService.
func (s *Server) CommitTable(ctx context.Context, request *warehousev1.CommitTableRequest) (*warehousev1.CommitTableResponse, error) {
	leave, err := s.cfg.Gate.Enter(ctx)
	if err != nil {
		return nil, err
	}
	defer leave()
	body, err := commit.ParseRequest(request.GetBodyJson())
	if err != nil {
		return nil, err
	}
	if body.Creates() {
		created, err := s.createStaged(ctx, request.GetName(), body)
		return &warehousev1.CommitTableResponse{Table: created}, err
	}
	for {
		table, outcome, err := s.attempt(ctx, request.GetName(), body)
		if fault.Is(err, fault.Conflict) && fault.From(err).Reason == delta.ReasonOvertaken {
			continue // The requirements decide whether the other commit matters.
		} else if err != nil {
			return nil, err
		}
		changed, err := s.committed(context.WithoutCancel(ctx), table, outcome)
		return &warehousev1.CommitTableResponse{Table: changed}, err
	}
}

func (s *Server) createStaged(ctx context.Context, in *warehousev1.IcebergName, body *commit.Request) (*warehousev1.IcebergTable, error) {
	creation, err := body.Creation()
	if err != nil {
		return nil, err
	}
	name := &metastorev1.Name{Catalog: in.GetCatalog(), Schema: in.GetSchema(), Name: in.GetName()}
	var created *warehousev1.IcebergTable
	folder, err := s.place(ctx, name, creation)
	if err == nil {
		created, err = s.create(ctx, name, creation, folder)
	}
	if fault.Is(err, fault.AlreadyExists) {
		return nil, fault.New(fault.Conflict, commit.ReasonRequirement, "Requirement failed: %s", fault.From(err).Message)
	}
	return created, err
}

// attempt commits on top of the table's latest version, which it holds against upkeep meanwhile.
func (s *Server) attempt(ctx context.Context, name *warehousev1.IcebergName, body *commit.Request) (*metastorev1.Table, commit.Outcome, error) {
	table, _, err := s.find(ctx, name)
	if err == nil {
		err = s.checkWritable(ctx, table.GetLocation())
	}
	if err != nil {
		return nil, commit.Outcome{}, err
	}
	base, release, err := s.cfg.Tables.Hold(ctx, lake.Path(table.GetLocation()), delta.Changing)
	if err != nil {
		return nil, commit.Outcome{}, err
	}
	defer release()
	if err := base.CheckIcebergWrite(); err != nil {
		return nil, commit.Outcome{}, err
	}
	current, err := s.views.Load(ctx, table.GetRecord().GetId(), base)
	if err != nil {
		return nil, commit.Outcome{}, err
	}
	outcome, err := s.writer().Commit(ctx, body, base, current)
	if outcome.Version == base.Version {
		outcome.Operation = ""
	}
	return table, outcome, err
}

// committed announces a commit, unless it has no operation, and describes the table. Clients delete their
// files when a commit is refused, so a failure from here on must look like one whose outcome is unknown.
func (s *Server) committed(ctx context.Context, table *metastorev1.Table, outcome commit.Outcome) (described *warehousev1.IcebergTable, err error) {
	name := table.GetName()
	if outcome.Operation != "" {
		s.cfg.Events.Publish(ctx, events.TableCommitted, &eventsv1.TableCommitted{
			TableId: table.GetRecord().GetId(), Location: table.GetLocation(), Version: outcome.Version, Operation: outcome.Operation,
			FullName: strings.ToLower(name.GetCatalog() + "." + name.GetSchema() + "." + name.GetName()),
		})
	}
	var latest *delta.Snapshot
	if err = s.followColumns(ctx, name, outcome.Columns); err == nil {
		latest, err = s.cfg.Tables.Snapshot(ctx, lake.Path(table.GetLocation()))
	}
	if err == nil {
		described, err = s.describe(ctx, table, latest)
	}
	if err != nil {
		return nil, fault.New(fault.Internal, "", "Version %d of the table was committed, but then: %s", outcome.Version, fault.From(err).Message)
	}
	return described, nil
}

// followColumns has the table's keys and tags follow its columns.
func (s *Server) followColumns(ctx context.Context, name *metastorev1.Name, columns map[string]string) error {
	if len(columns) == 0 {
		return nil
	}
	update := &metastorev1.UpdateTableRequest{Name: name, Keys: &metastorev1.KeyChanges{Cascade: true}}
	for _, old := range slices.Sorted(maps.Keys(columns)) {
		update.Columns = append(update.Columns, &metastorev1.ColumnChange{Name: old, NewName: columns[old]})
	}
	_, err := s.cfg.Metastore.UpdateTable(ctx, update)
	return err
}
