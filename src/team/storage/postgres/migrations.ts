import type { Pool } from 'pg'
import { UsageError } from '../../../launcher/terminal'

/** Migration N is at index N - 1. One that has been released never changes. */
const MIGRATIONS = [
  `
  create table upshot.records (
    kind text, key text, person text not null, value jsonb not null, expires_at timestamptz, primary key (kind, key));
  create index on upshot.records (person, kind);

  create table upshot.replicas (
    id uuid primary key, address text not null, secret text not null, is_draining boolean not null,
    expires_at timestamptz not null);
  create sequence upshot.epochs;
  create table upshot.leases (person text primary key, replica uuid not null, epoch bigint not null unique);
  create index on upshot.leases (replica);

  -- A file is its chunks in order. last_write lets an append be repeated safely when its reply was lost.
  create table upshot.files (
    id bigint generated always as identity primary key, person text not null, path text collate "C" not null,
    size bigint not null default 0, last_write uuid, unique (person, path)) with (fillfactor = 70);
  create table upshot.chunks (
    file bigint references upshot.files on delete cascade, start bigint, data bytea not null, primary key (file, start));

  create table upshot.audit (
    id bigint generated always as identity primary key, person text not null, exchange_id text, line text not null,
    digest text, is_blocked boolean not null default false, unique (person, exchange_id));

  create table upshot.search_stamps (person text, conversation text, stamp text, primary key (person, conversation));
  create table upshot.search (
    person text, conversation text, exchange integer, started_at bigint not null, lexemes tsvector not null,
    words text not null, texts text not null, primary key (person, conversation, exchange),
    foreign key (person, conversation) references upshot.search_stamps on delete cascade);
  create index on upshot.search using gin (lexemes);

  -- Gives the person whose lease has this epoch. The row stays locked, so nobody can take the lease over meanwhile.
  create function upshot.fence(held bigint) returns text language plpgsql as $$
  declare owner text;
  begin
    select person into owner from upshot.leases where epoch = held for share;
    if owner is null then raise exception 'The lease has been lost.' using errcode = 'UP001'; end if;
    return owner;
  end $$;

  -- Gives each file's new size. -1 means a lost lease, and -2 a file that is shorter than its writer knows it to be.
  create function upshot.append(epochs bigint[], paths text[], known_ends bigint[], writes uuid[], datas bytea[])
  returns bigint[] language plpgsql as $$
  declare owner text; target upshot.files; sizes bigint[] := '{}';
  begin
    for i in 1 .. cardinality(paths) loop
      select person into owner from upshot.leases where epoch = epochs[i] for share;
      if owner is null then sizes[i] := -1; continue; end if;
      select * into target from upshot.files where person = owner and path = paths[i] for no key update;
      if target.last_write = writes[i] then sizes[i] := target.size; continue; end if;
      if coalesce(target.size, 0) < known_ends[i] then sizes[i] := -2; continue; end if;
      if target.id is null then
        insert into upshot.files (person, path) values (owner, paths[i]) returning * into target;
      end if;
      sizes[i] := target.size + length(datas[i]);
      if length(datas[i]) > 0 then insert into upshot.chunks values (target.id, target.size, datas[i]); end if;
      update upshot.files set size = sizes[i], last_write = writes[i] where id = target.id;
    end loop;
    return sizes;
  end $$;

  -- Replaces a file with these bytes, or with a copy of the file at source. Says whether there was anything to write.
  create function upshot.write(held bigint, target text, bytes bytea, source text) returns boolean language plpgsql as $$
  declare owner text := upshot.fence(held); made bigint;
  begin
    if source is not null then
      select string_agg(coalesce(data, ''), '' order by start) into bytes
      from upshot.files left join upshot.chunks on file = id where person = owner and path = source;
    end if;
    if bytes is null then return false; end if;
    delete from upshot.files where person = owner and path = target;
    insert into upshot.files (person, path, size) values (owner, target, length(bytes)) returning id into made;
    insert into upshot.chunks values (made, 0, bytes);
    return true;
  end $$;

  create function upshot.move(held bigint, source text, target text, write uuid) returns boolean language plpgsql as $$
  declare owner text := upshot.fence(held);
  begin
    if exists (select from upshot.files where person = owner and path = source) then
      delete from upshot.files where person = owner and path = target;
      update upshot.files set path = target, last_write = write where person = owner and path = source;
    end if;
    return exists (select from upshot.files where person = owner and path = target and last_write = write);
  end $$;

  -- A live run appends twenty small chunks a second. This joins the chunks at a file's end into ones of about 64 kB.
  create function upshot.compact(held bigint, target text) returns void language plpgsql as $$
  declare owner text := upshot.fence(held); own bigint; since bigint; starts bigint[]; datas bytea[];
  begin
    select id into own from upshot.files where person = owner and path = target for no key update;
    select start + length(data) into since from upshot.chunks
    where file = own and length(data) >= 32768 order by start desc limit 1;
    with small as (delete from upshot.chunks where file = own and start >= coalesce(since, 0) returning start, data),
      joined as (select min(start) as start, string_agg(data, '' order by start) as data from small
        group by (start - coalesce(since, 0)) / 65536)
    select array_agg(start), array_agg(data) into starts, datas from joined;
    insert into upshot.chunks select own, * from unnest(starts, datas);
  end $$;

  create function upshot.save_search(held bigint, id text, log_stamp text, exchanges json) returns void language plpgsql as $$
  declare owner text := upshot.fence(held);
  begin
    delete from upshot.search_stamps where person = owner and conversation = id;
    insert into upshot.search_stamps values (owner, id, log_stamp);
    insert into upshot.search select owner, id, exchange, at, array_to_tsvector(lexemes), words, texts
    from json_to_recordset(exchanges) as given (exchange integer, at bigint, lexemes text[], words text, texts text);
  end $$;

  create function upshot.erase(gone text) returns void language sql as $$
    delete from upshot.leases where person = gone;
    delete from upshot.files where person = gone;
    delete from upshot.audit where person = gone;
    delete from upshot.search_stamps where person = gone;
    delete from upshot.records where person = gone;
  $$;
  `,
]

/** Replicas that start together take turns, and each migration happens whole or not at all. */
export async function migrate(pool: Pool): Promise<void> {
  const client = await pool.connect()
  try {
    await client.query(`begin; select pg_advisory_xact_lock(hashtext('upshot.migrations'))`)
    const { rows: found } = await client.query(`select from pg_namespace where nspname = 'upshot'`)
    if (found.length === 0) await client.query('create schema upshot')
    await client.query('create table if not exists upshot.migrations (number integer primary key)')
    const { rows } = await client.query<{ done: number }>(
      'select coalesce(max(number), 0) as done from upshot.migrations',
    )
    const done = rows[0]?.done ?? 0
    if (done > MIGRATIONS.length)
      throw new UsageError('a later release of Upshot has migrated this database. Update Upshot.')
    for (const [index, sql] of MIGRATIONS.entries())
      if (index >= done) await client.query(`${sql}; insert into upshot.migrations values (${index + 1})`)
    await client.query('commit')
  } finally {
    // Closing the connection rolls back whatever has failed.
    client.release(true)
  }
}
